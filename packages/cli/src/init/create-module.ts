import { existsSync, readdirSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { CliError } from "../cli-error.js";
import { writeFiles } from "../project/files.js";
import { findOrigin } from "../project/origin.js";
import { allowNpmSources, pnpmSettings } from "../project/package-managers.js";
import { runProgram } from "../project/programs.js";
import { warn } from "../terminal/progress.js";
import { completeAnswers } from "./answers.js";
import { libraryFiles } from "./library-template.js";
import { authoredFiles, toolingFiles, type ModuleAnswers } from "./templates.js";
import { syncTooling } from "./tooling-record.js";

export interface InitOptions {
  given: Partial<ModuleAnswers>;
  template?: "hello" | "policies";
  yes?: boolean;
  skipPostInit?: boolean;
}

export async function createModule({ given, template, yes, skipPostInit }: InitOptions): Promise<void> {
  const answers = await completeAnswers(given, yes);
  const name = packageName(answers.name);
  const directory = resolve(name);
  if (existsSync(directory) && (!statSync(directory).isDirectory() || readdirSync(directory).length > 0)) {
    throw new CliError(`${directory} already exists.`, "Choose another name, or move it away.");
  }

  const origin = findOrigin();
  const { manager = "npm", dependencies } = origin;
  const filesOf = template === "policies" ? libraryFiles : authoredFiles;
  writeFiles(directory, filesOf({ ...answers, name }, origin));
  syncTooling(directory, toolingFiles);
  console.log(`Created the module ${name}, with the uuid ${answers.uuid}.`);
  if (!template) console.error("For one that is made of ready-made rules, add --template policies.");
  if (manager === "npm") allowNpmSources(directory, Object.values(dependencies));
  else writeFiles(directory, pnpmSettings(dependencies));
  if (!skipPostInit) await prepare(directory, name, manager);

  const steps = [
    `cd ${name}`,
    ...(skipPostInit ? [`${manager} install`] : []),
    `${manager} test`,
    "npx pepr dev --local",
  ];
  console.log(`\nNext:\n${steps.map(step => `  ${step}`).join("\n")}`);
}

function packageName(text: string): string {
  const words = text.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  return words.join("-");
}

async function prepare(directory: string, name: string, manager: string): Promise<void> {
  await runProgram("git", ["init", "--quiet"], directory).catch(() =>
    warn("git is not installed, so the module is not a repository."),
  );
  console.error("Installing its dependencies");
  if ((await runProgram(manager, ["install"], directory)) !== 0) {
    throw new CliError(
      `${manager} install failed.`,
      `The module's files are complete: run ${manager} install in ${name} again.`,
    );
  }
}
