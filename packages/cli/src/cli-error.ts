import { inspect } from "node:util";
import { paint, printable } from "./terminal/text.js";

/** A failure that the user can mend: one sentence saying what is wrong, and one saying what to do. */
export class CliError extends Error {
  override readonly name = "CliError";
  readonly fix: string;

  constructor(message: string, fix: string, options?: ErrorOptions) {
    super(message, options);
    this.fix = fix;
  }
}

/** What the terminal shows for any failure. Errors of other packages may carry a `fix` too. */
export function describeFailure(error: unknown, verbose = false): string {
  const { message = String(error), fix } = Object(error) as Partial<CliError>;
  const lines = [`${paint("red", "error:", process.stderr)} ${printable(message)}`];
  if (fix) lines.push(printable(fix));
  if (verbose) lines.push(printable(stackTraces(error)));
  else if (!fix) lines.push("Run it again with --verbose to see the stack trace.");
  return lines.join("\n");
}

/** Stacks only: an error's other properties can hold a request, and with it credentials. */
function stackTraces(error: unknown): string {
  if (!(error instanceof Error)) return inspect(error, { depth: 0 });
  return error.cause ? `${error.stack}\nCaused by: ${stackTraces(error.cause)}` : `${error.stack}`;
}
