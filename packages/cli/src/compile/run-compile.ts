import { toYamlDocuments } from "@pepr/manifests";
import { buildModule } from "../build/build-module.js";
import { problemsError } from "../build/problems.js";
import { CliError } from "../cli-error.js";
import { counted } from "../terminal/counted.js";
import { warn, withProgress } from "../terminal/progress.js";
import { printableLine } from "../terminal/text.js";
import { checkRequiredGrades } from "./required-grades.js";
import { describePrefilter, describeReason, explainRule } from "./report.js";

export interface CompileArguments {
  entryPoint?: string;
  all?: boolean;
  explain?: boolean;
}

export async function runCompile({ entryPoint, all, explain }: CompileArguments): Promise<void> {
  const built = await withProgress("Compiling the module", () =>
    buildModule({ entryPoint, typeCheck: false, withPolicies: true }),
  );
  const { compilation, registry } = built;
  if (!compilation)
    throw new CliError(
      `The compiler failed: ${built.compilerFailure}`,
      "The webhooks still enforce every rule.",
    );
  const { rules, kinds, policies } = compilation;
  if (explain)
    console.log(
      [
        ...rules.map(explainRule),
        describePrefilter(built)
          .slice(0, kinds.length + 1)
          .map(printableLine)
          .join("\n"),
      ].join("\n\n"),
    );

  checkRequiredGrades(built);
  const leftOut = rules.flatMap(({ key, leftOut }) =>
    leftOut ? `${key} is left out. ${describeReason(leftOut)}` : [],
  );
  if (all && leftOut.length > 0) throw problemsError("No policy can stand in for", "validation", leftOut);
  if (explain) return;

  leftOut.forEach(warn);
  const mutations = kinds.flatMap(kind => kind.mutations).length;
  if (mutations > 0)
    warn(
      `The policies leave out the module's ${counted(mutations, "mutation")}, and judge each object as it is sent.`,
    );
  if (registry.module.clusterExceptions)
    warn("The policies have the exceptions of package.json, but do not honour PeprException objects.");
  if (policies.length === 0)
    throw new CliError("No validation makes a policy.", "Run pepr compile --explain to see why.");
  process.stdout.write(toYamlDocuments(policies));
}
