// Runs a bundle once to learn its bindings. It has its own process, because a module can do anything while it loads.
import { compileRules, type CompileOptions } from "@pepr/cel";
import { bundleOf, prepareModule } from "@pepr/runtime";
import { findBadValues, paramProblems } from "@pepr/sdk/host";
import { timetableOf } from "@pepr/watcher";
import type { DescribeAnswer, DescribeJob, Description } from "../build/describer.js";

async function describe({
  file,
  code,
  map,
  env,
  params = {},
  timeoutMs,
  compile,
}: DescribeJob): Promise<DescribeAnswer> {
  try {
    const bundle = bundleOf(file, code, map);
    const module = prepareModule(bundle, { mode: "build", env });
    const { capabilities, bindings, schedules, definition } = await module.open(timeoutMs);
    // It throws for a cron expression that the watcher could not start with.
    for (const { schedule } of schedules) timetableOf(schedule);
    const badParams = paramProblems(definition.capabilities, params);
    if (badParams.length > 0) return { badParams };
    // A host would refuse such bindings, and the caller says why.
    if (!compile || findBadValues(capabilities).length > 0) return { capabilities };
    const locate = (line: number, column: number): string | undefined => {
      const place = bundle.sources.rewrite(`${file}:${line}:${column}`);
      return place.startsWith(file) ? undefined : place.replace(/:\d+$/, "");
    };
    return {
      capabilities,
      ...tryCompiling({ code, bindings, hooks: definition.options, locate, ...compile }),
    };
  } catch (error) {
    const { message, stack } = error as Error;
    return { failure: { message, stack } };
  }
}

/** A fault of the compiler must not stop the build of a module that does not depend on it. */
function tryCompiling(options: CompileOptions): Omit<Description, "capabilities"> {
  try {
    return { compilation: compileRules(options) };
  } catch (error) {
    return { compilerFailure: (error as Error).message };
  }
}

process.once(
  "message",
  (job: DescribeJob) => void describe(job).then(answer => process.send!(answer, () => process.exit())),
);
