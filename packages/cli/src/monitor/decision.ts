import { paint, printableLine } from "../terminal/text.js";

/** What a module answered to one admission request. */
export interface Decision {
  time: string;
  pod: string;
  action: "Mutate" | "Validate";
  allowed: boolean;
  namespace: string;
  name: string;
  uid: string;
  reason?: string;
  warnings: string[];
  /** A JSON Patch, or `hidden` for a Secret, whose patch is never logged. */
  patch?: unknown[] | "hidden";
}

interface LoggedResponse {
  allowed?: boolean;
  status?: { message?: string };
  result?: string;
  warnings?: unknown;
  patchType?: string;
  patch?: string;
}

interface LogLine {
  msg?: string;
  uid?: string;
  namespace?: string;
  name?: string;
  admissionKind?: string;
  res?: LoggedResponse;
}

/** The decision that a log line records, if it records one. A module can print anything. */
export function parseDecision(line: string, origin: Pick<Decision, "time" | "pod">): Decision | undefined {
  if (!line.includes("Check response")) return undefined;
  const { msg, uid, namespace, name, admissionKind, res } = parseJson<LogLine>(line) ?? {};
  if (msg !== "Check response" || typeof res?.allowed !== "boolean") return undefined;
  const reason = res.status?.message || res.result;
  return {
    ...origin,
    action: admissionKind === "Mutate" || res.patchType ? "Mutate" : "Validate",
    allowed: res.allowed,
    namespace: String(namespace ?? ""),
    name: String(name ?? "").replace(/^\//, ""),
    uid: String(uid ?? ""),
    ...(!res.allowed && reason && { reason: String(reason) }),
    warnings: Array.isArray(res.warnings) ? res.warnings.map(String) : [],
    ...(res.patchType && { patch: decodePatch(res.patch) }),
  };
}

export function describeDecision(decision: Decision): string {
  const { action, allowed, namespace, name, uid, reason, warnings, patch = [] } = decision;
  const marks = action === "Mutate" ? ["🔀", "🚫"] : ["✅", "❌"];
  const label = paint(allowed ? "green" : "red", action.toUpperCase().padEnd(8));
  const subject = printableLine(`${namespace ? `${namespace}/` : ""}${name} (${uid})`);
  const details = [
    ...(reason ? [reason] : []),
    ...warnings.map(warning => `warning: ${warning}`),
    ...(patch === "hidden" ? ["(a Secret's patch is not logged)"] : patch.map(step => JSON.stringify(step))),
  ];
  const heading = `${marks[allowed ? 0 : 1]} ${label} ${subject}`;
  return [heading, ...details.map(detail => `   ${printableLine(detail)}`)].join("\n");
}

function decodePatch(encoded: string | undefined): Decision["patch"] {
  if (encoded === undefined) return "hidden";
  return [parseJson(Buffer.from(String(encoded), "base64").toString()) ?? []].flat();
}

function parseJson<T>(text: string): T | undefined {
  try {
    return JSON.parse(text) as T;
  } catch {
    return undefined;
  }
}
