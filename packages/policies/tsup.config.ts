import { defineConfig } from "tsup";
import shared from "../../tsup.config.js";

// A bundler leaves out whole files that a module does not use, so each rule stays a file of its own.
export default defineConfig({ ...shared, entry: ["src/**/*.ts"], bundle: false });
