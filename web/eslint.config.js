import js from "@eslint/js";
import globals from "globals";

// Paths count from the project's folder, where ESLint is run.
export default [
  js.configs.recommended,
  { files: ["web/**", "bindings/wasm/**"], languageOptions: { globals: globals.browser } },
  { files: ["web/tests/**", "bindings/wasm/tests/**", "editors/**"], languageOptions: { globals: globals.node } },
];
