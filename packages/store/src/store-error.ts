import { isApiError, type Outcome } from "@pepr/runtime";

const LONGEST_QUOTED_KEY = 200;

/** A write that was not acknowledged. Its message never holds a value. */
export class StoreError extends Error {
  override readonly name = "StoreError";

  /** After `not-applied` the write will never be stored. After `unknown` it may be, or may have been. */
  constructor(
    storedKey: string,
    readonly outcome: Outcome,
    reason: string,
  ) {
    const key = JSON.stringify(storedKey.slice(0, LONGEST_QUOTED_KEY));
    const verdict = outcome === "unknown" ? "may or may not be stored" : "was not stored";
    super(`The write to ${key} ${verdict}: ${reason}`);
  }
}

/** Why a request failed, and the fix. A policy's own message can quote the store's values, so it is left out. */
export function explainFailure(error: Error, namespace: string): string {
  if (!isApiError(error) || error.code === undefined) return error.message;
  const { message = "", details, reason } = error.status ?? {};
  if (error.code === 404 && details?.kind === "namespaces") {
    return `the namespace ${namespace} does not exist. Create it.`;
  }
  if (error.code === 404) {
    return "the CustomResourceDefinition peprstores.pepr.dev is not installed. Apply it from the build's output.";
  }
  const missingPermission = /User "[^"]*" cannot \w+ resource "peprstores"/.exec(message)?.[0];
  if (missingPermission) {
    return `${missingPermission}. Grant it get, list, watch, create and patch on them in ${namespace}.`;
  }
  const source = /webhook "[^"]*"|ValidatingAdmissionPolicy '[^']*'|too large|being terminated/.exec(message);
  const detail = [reason, source?.[0]].filter(Boolean).join(", ");
  return `the API server answered ${error.code}${detail && ` (${detail})`}.`;
}
