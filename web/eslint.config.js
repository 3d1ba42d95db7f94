import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const message = "Text from a trace must stay text.";
const markupSinks = ["innerHTML", "outerHTML", "insertAdjacentHTML", "html"];

export default defineConfig(
  { ignores: ["dist", "test-results"] },
  typescript.configs.strictTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  {
    files: ["src/**/*.ts"],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "no-restricted-properties": ["error", ...markupSinks.map((property) => ({ property, message }))],
    },
  },
);
