import { withProgress } from "../terminal/progress.js";
import { printableLine } from "../terminal/text.js";
import { buildLibrary } from "./build-library.js";
import { buildModule, type BuildOptions } from "./build-module.js";
import { writeModule } from "./compile.js";

export interface BuildArguments extends BuildOptions {
  output: string;
  /** False builds a library. */
  embed?: boolean;
}

export async function runBuild(args: BuildArguments): Promise<void> {
  if (args.embed === false) {
    const file = await withProgress("Building the library", () => buildLibrary(args, args.output));
    return console.log(printableLine(`Wrote ${file}`));
  }
  const built = await withProgress("Building the module", () => buildModule(args));
  await writeModule(built, args.output);

  const { module, capabilities } = built.registry;
  const bindings = capabilities.flatMap(capability => capability.bindings).length;
  console.log(
    printableLine(
      `Built ${module.uuid} in ${args.output} (capabilities: ${capabilities.length}, bindings: ${bindings})`,
    ),
  );
}
