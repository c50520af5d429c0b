import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import tseslint from "typescript-eslint";

const hosts = ["sdk", "engine", "runtime", "store"];
const everything = [...hosts, "admission-server", "watcher", "manifests", "control-plane"];

/** The packages that each package's source may import. */
export const mayImport = {
  sdk: [],
  engine: ["sdk"],
  runtime: ["sdk"],
  store: ["sdk", "runtime"],
  "admission-server": hosts,
  watcher: hosts,
  manifests: ["sdk"],
  cel: ["sdk"],
  "control-plane": [],
  testing: everything,
  cli: [...everything, "testing", "cel"],
  policies: ["sdk"],
};

const importDirections = Object.entries(mayImport).map(([name, allowed]) => ({
  files: [`packages/${name}/src/**`],
  rules: {
    "no-restricted-imports": [
      "error",
      {
        patterns: [
          {
            regex: `^(pepr($|/)|@pepr/(?!(${allowed.join("|")})(/host|/kinds)?$))`,
            message: `@pepr/${name} may import only these, by their entry points: ${allowed.join(", ") || "none"}.`,
          },
          { regex: "^\\.\\./.*/src/", message: "Import another package by its name." },
        ],
      },
    ],
  },
}));

export default defineConfig(
  globalIgnores([
    "**/dist/",
    "test/releases/",
    "scripts/facade/entries/",
    "packages/*/types/",
    "packages/*/standalone/",
  ]),
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: {
      globals: { process: "readonly", console: "readonly", URL: "readonly", Buffer: "readonly" },
    },
    rules: {
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true, argsIgnorePattern: "^_" }],
    },
  },
  {
    files: ["packages/*/src/**/*.ts"],
    languageOptions: { parserOptions: { project: "./tsconfig.json", tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-floating-promises": "error",
      "@typescript-eslint/no-misused-promises": "error",
    },
  },
  importDirections,
);
