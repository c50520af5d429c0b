export { startAdmission } from "./http/webhooks.js";
export type { PatchOperation } from "./patch/diff.js";
export { modeOf } from "./review/enforcement.js";
export { Reviewer } from "./review/reviewer.js";
export type { AdmissionAction, Outcome, Review, ReviewOptions, Step } from "./review/types.js";
