import yargs, { type Argv } from "yargs";
import { CliError, describeFailure } from "./cli-error.js";
import { failure } from "./command.js";
import { commands } from "./commands/index.js";
import { enableFeatures } from "./features.js";
import { closest } from "./suggestion.js";
import { version } from "./version.js";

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
  const root = yargs(args).scriptName("pepr").detectLocale(false).usage("pepr <command>");
  return commands
    .reduce((argv, add) => add(argv), root)
    .completion("completion", "Print a completion script for bash or zsh")
    .options({
      verbose: { type: "boolean", describe: "Show stack traces" },
      features: { type: "string", requiresArg: true, describe: "Feature flags, as key=value,..." },
    })
    .version(version)
    .alias({ version: "V", help: "h" })
    .group(["help", "version", "verbose", "features"], "Global options:")
    .middleware(({ features }) => [features ?? []].flat().forEach(enableFeatures))
    .demandCommand(1, "No command was given")
    .recommendCommands()
    .strict()
    .exitProcess(false)
    .wrap(Math.min(process.stdout.columns || 110, 110))
    .fail((message: string | null, error: unknown) => {
      const isUsageError = !(error instanceof Error) || error.name === "YError";
      throw isUsageError && message ? usageError(message, args, root) : error;
    });
}

function usageError(message: string, args: string[], parser: Argv): CliError {
  const words = args.slice(0, 1).filter(word => !word.startsWith("-"));
  if (message.startsWith("Did you mean")) return new CliError("There is no such command.", message);

  const { key: flags } = (parser as Argv & { getOptions(): { key: object } }).getOptions();
  const unknown = /^Unknown arguments?: ([^,]+)/.exec(message)?.[1];
  const suggestion =
    unknown &&
    closest(
      unknown,
      Object.keys(flags).filter(flag => flag.length > 1),
    );
  const help = ["pepr", ...(unknown === words[0] ? [] : words), "--help"].join(" ");
  const sentence = message.replace(/\s*\n\s*/g, " ").replace(/\.?$/, ".");
  return new CliError(sentence, suggestion ? `Did you mean --${suggestion}?` : `See ${help}.`);
}
