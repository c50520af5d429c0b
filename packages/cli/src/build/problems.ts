import { CliError } from "../cli-error.js";

const MOST_SHOWN = 30;

/** One error for a list of problems, each of which names its own place and fix. */
export function problemsError(subject: string, noun: string, problems: string[]): CliError {
  const shown = problems.slice(0, MOST_SHOWN).map(problem => `  ${problem.replaceAll("\n", "\n  ")}`);
  if (problems.length > MOST_SHOWN) shown.push(`  and ${problems.length - MOST_SHOWN} more`);
  return new CliError(
    `${subject} ${problems.length} ${noun}${problems.length === 1 ? "" : "s"}:`,
    shown.join("\n"),
  );
}
