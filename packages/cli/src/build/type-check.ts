import { ChildProgram } from "../child-program.js";
import { CliError } from "../cli-error.js";
import { programs } from "../installation.js";
import { problemsError } from "./problems.js";
import type { TypeCheckJob, TypeCheckResult } from "./type-errors.js";

/** Runs the compiler in a process of its own. Resolves to the declarations, if the job asks for them. */
export async function checkTypes(
  job: TypeCheckJob,
  signal?: AbortSignal,
): Promise<TypeCheckResult["declarations"]> {
  const compiler = new ChildProgram<TypeCheckJob, TypeCheckResult>(programs.typeCheck, { signal });
  const result = await compiler.ask(job);
  if (!result)
    throw new CliError(
      "The TypeScript compiler ended early.",
      compiler.output || "It may have run out of memory.",
    );
  if (result.errors.length > 0) throw problemsError("The module has", "type error", result.errors);
  return result.declarations;
}
