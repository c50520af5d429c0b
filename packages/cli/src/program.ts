import yargs, { type Argv } from "yargs";
import { describeFailure } from "./cli-error.js";
import { failure } from "./command.js";
import { commands } from "./commands/index.js";
import { enableFeatures } from "./feature-flags.js";
import { STDIN_FLAGS } from "./flags.js";
import { refuseSwitchValues, usageError, type KnownFlags } from "./usage.js";
import { version } from "./version.js";

/** With the methods that the parser's published types leave out. */
type Parser = Argv & {
  getOptions(): KnownFlags;
  getInternalMethods(): { getContext(): { commands: string[] } };
};

/** Runs the command line. A failure is printed, and sets the exit code. */
export async function run(args: string[]): Promise<void> {
  // `pepr ... | head` closes the pipe early, which is no failure.
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") throw error;
  });
  try {
    await program(args).parseAsync();
  } catch (error) {
    console.error(describeFailure(error, args.includes("--verbose")));
    process.exitCode = failure.code;
  }
}

export function program(args: string[]): Argv {
  // The parser knows `pepr build help`, but not `pepr help build`.
  const words = args[0] === "help" ? [...args.slice(1), "--help"] : args;
  const root = yargs(withDashValues(words))
    .scriptName("pepr")
    .detectLocale(false)
    .usage("pepr <command>") as Parser;
  return commands
    .reduce((argv, add) => add(argv), root as Argv)
    .completion("completion", "Print a completion script for bash or zsh")
    .options({
      verbose: { type: "boolean", describe: "Show stack traces" },
      features: { type: "string", requiresArg: true, describe: "Feature flags, as key=value,..." },
    })
    .version(version)
    .alias({ version: "V", help: "h" })
    .group(["help", "verbose", "features"], "Global options:")
    .check(() => refuseSwitchValues(args, root.getOptions()))
    .middleware(({ features }) => [features ?? []].flat().forEach(enableFeatures))
    .demandCommand(1, "No command was given")
    .recommendCommands()
    .strict()
    .exitProcess(false)
    .wrap(Math.min(process.stdout.columns || 110, 110))
    .fail((message: string | null, error: unknown) => {
      const isUsageError = !(error instanceof Error) || error.name === "YError";
      if (!isUsageError || !message) throw error;
      throw usageError(message, root.getInternalMethods().getContext().commands, root.getOptions());
    });
}

/** After a flag that can be repeated, the parser takes `-` for another flag, and not for standard input. */
function withDashValues(words: string[]): string[] {
  const takesDash = (at: number): boolean => words[at + 1] === "-" && STDIN_FLAGS.includes(words[at]!);
  return words.flatMap((word, at) => (takesDash(at) ? `${word}=-` : takesDash(at - 1) ? [] : word));
}
