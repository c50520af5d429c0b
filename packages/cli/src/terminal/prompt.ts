import { createInterface } from "node:readline/promises";
import { CliError } from "../cli-error.js";
import { printable } from "./text.js";

/** Asks on the terminal, and returns the trimmed answer. Ctrl-C and Ctrl-D cancel the command. */
export async function ask(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new AbortController();
  terminal.once("close", () => closed.abort());
  try {
    return (await terminal.question(`${printable(question)} `, { signal: closed.signal })).trim();
  } catch (cause) {
    throw cancelled(cause);
  } finally {
    terminal.close();
  }
}

/** Returns if the user agrees or passed `--yes`, and throws otherwise. */
export async function confirm(question: string, { yes }: { yes?: boolean }): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY) {
    throw new CliError(`There is no terminal on which to ask: ${question}`, "Pass --yes to agree.");
  }
  if (!/^y(es)?$/i.test(await ask(`${question} [y/N]`))) throw cancelled();
}

function cancelled(cause?: unknown): CliError {
  return new CliError("Cancelled.", "Nothing was changed.", { cause });
}
