const { LanguageClient } = require("vscode-languageclient/node");

/**
 * @param {import("vscode").ExtensionContext} context
 * @returns {Promise<void>}
 */
exports.activate = async (context) => {
  const server = { command: "sudolog", args: ["lsp"] };
  const client = new LanguageClient("sudolog", server, { documentSelector: [{ language: "sudolog" }] });
  context.subscriptions.push(client);
  await client.start();
};
