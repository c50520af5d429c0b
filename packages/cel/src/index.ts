export { compileRules } from "./compile.js";
export type { Compilation, CompileOptions, KindReport, Reason, RuleReport } from "./compile.js";
export type { Grade } from "./output/rules.js";
