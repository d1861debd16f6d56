vim.filetype.add({ extension = { rules = "sudolog" } })
vim.lsp.config("sudolog", { cmd = { "sudolog", "lsp" }, filetypes = { "sudolog" } })
vim.lsp.enable("sudolog")
