import type { CompiledModule } from "../build/compile.js";
import { problemsError } from "../build/problems.js";
import { describeReason } from "./report.js";

const SUFFICIENT = { exact: ["exact"], partial: ["exact", "partial"] };

/** Throws if a rule with the option `compile` does not compile as well as it asks. */
export function checkRequiredGrades({ registry, compilation, compilerFailure }: CompiledModule): void {
  const problems = registry.capabilities
    .flatMap(({ bindings }) => bindings)
    .flatMap(({ id, key, validate }) => {
      const demand = validate?.compile;
      const report = compilation?.rules.find(rule => rule.id === id);
      if (!demand || SUFFICIENT[demand].includes(report?.grade ?? "")) return [];
      const outcome = report
        ? `is ${report.grade}. ${report.reasons.map(describeReason).join(" ")}`
        : `the compiler failed: ${compilerFailure}`;
      return `${key} has compile: "${demand}", but ${outcome}`;
    });
  if (problems.length > 0) throw problemsError("The module has", "unmet demand", problems);
}
