import { releaseFiles, releaseValues, type ZarfForm } from "@pepr/manifests";
import { describePrefilter } from "../compile/report.js";
import { makeImages } from "../image/make-images.js";
import { buildRelease, writeRelease, type ReleaseOptions } from "../release/release.js";
import { withProgress } from "../terminal/progress.js";
import { printableLine } from "../terminal/text.js";
import { buildLibrary } from "./build-library.js";
import type { BuildOptions } from "./build-module.js";
import { writeModule } from "./compile.js";

export interface BuildArguments extends BuildOptions, ReleaseOptions {
  zarf?: ZarfForm;
  output: string;
  /** False builds a library. */
  embed?: boolean;
}

export async function runBuild(args: BuildArguments): Promise<void> {
  if (args.embed === false) {
    const file = await withProgress("Building the library", () => buildLibrary(args, args.output));
    return console.log(printableLine(`Wrote ${file}`));
  }
  const { built, release } = await buildRelease(args);
  const files = releaseFiles(release, args.zarf);
  await writeModule(built, args.output);
  await writeRelease(files, args.output);
  // Pepr's own flag: it has always made and pushed the image that included files need.
  if (args.registryInfo && built.registry.module.includedFiles.length > 0) {
    await makeImages({ ...args, combined: true, withModule: true, push: args.registryInfo }, built);
  }

  const { module, capabilities } = built.registry;
  const bindings = capabilities.flatMap(capability => capability.bindings).length;
  console.log(
    printableLine(
      `Built ${module.uuid} in ${args.output} (capabilities: ${capabilities.length}, bindings: ${bindings})`,
    ),
  );
  if (releaseValues(release).prefilter)
    for (const line of describePrefilter(built)) console.log(printableLine(line));
}
