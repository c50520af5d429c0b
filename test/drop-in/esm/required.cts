import { a } from "pepr";
import { DeepPartial, ValidateActionResponse } from "pepr/dist/lib/common-types";

export const verdict = (pod: DeepPartial<a.Pod>): ValidateActionResponse => ({ allowed: !pod.spec?.hostPID });
// @ts-expect-error The types are real, not `any`.
export const wrong: ValidateActionResponse = { allowed: "yes" };
