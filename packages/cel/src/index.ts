export { compileRules } from "./compile.js";
export type { Compilation, CompileOptions } from "./compile.js";
export type { KindReport, Reason, RuleReport } from "./output/report.js";
export type { Grade } from "./output/rules.js";
