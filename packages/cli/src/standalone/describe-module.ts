// Runs a bundle once to learn its bindings. It has its own process, because a module can do anything while it loads.
import { bundleOf, evaluateBundle } from "@pepr/runtime";
import { describeCapabilities } from "@pepr/sdk/host";
import type { DescribeAnswer, DescribeJob } from "../build/describer.js";

async function describe({ file, code, map, env, timeoutMs }: DescribeJob): Promise<DescribeAnswer> {
  Object.assign(process.env, env, { PEPR_MODE: "build" });
  delete process.env.PEPR_WATCH_MODE;
  try {
    const definition = await evaluateBundle(bundleOf(file, code, map), { timeoutMs, locateBindings: true });
    return { capabilities: describeCapabilities(definition.capabilities).capabilities };
  } catch (error) {
    const { message, stack } = error as Error;
    return { failure: { message, stack } };
  }
}

process.once(
  "message",
  (job: DescribeJob) => void describe(job).then(answer => process.send!(answer, () => process.exit())),
);
