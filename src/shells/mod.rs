//! The three programs that people use. Each is a thin shell over the public interface.

pub mod cli;
mod lsp;
mod studio;
