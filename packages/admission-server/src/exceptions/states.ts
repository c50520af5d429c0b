import { isApiError, pause, type Host, type Informer, type ObjectAddress } from "@pepr/runtime";
import { Log } from "@pepr/sdk";
import { EXCEPTION_KIND, failureMessage, obstacleTo, standingOf, type ExceptionObject } from "@pepr/sdk/host";
import type { HostEngineOptions } from "../engine-options.js";
import { onlyStateChanged } from "./follow.js";

const TICK_MS = 250;
const RETRY_MS = 5000;
/**
 * The wait before a state that another pod wrote is corrected. During an upgrade, pods with different rules
 * disagree, and would otherwise overwrite each other without pause.
 */
const CORRECTION_MS = 20_000;

/** Writes each exception's state into its status, for `kubectl get`. No verdict depends on it. */
export async function writeStates(
  { cluster, readiness, shutdown: { signal } }: Host,
  informer: Informer<ExceptionObject>,
  options: HostEngineOptions,
): Promise<void> {
  const { clock, settings } = options;
  /** When to look at each object again, by its uid. */
  const due = new Map<string, { address: ObjectAddress; at: number }>();
  const lookAgain = ({ metadata }: ExceptionObject, at: number): void => {
    const { uid, name, namespace } = metadata!;
    due.set(uid!, { address: { name: name!, namespace }, at: Math.min(at, due.get(uid!)?.at ?? at) });
  };
  informer.subscribe(change => {
    const { type, object } = change;
    if (type === "DELETED" || object.spec?.module !== settings.uuid) due.delete(object.metadata!.uid!);
    else lookAgain(object, onlyStateChanged(change) ? clock.now() + CORRECTION_MS : 0);
  });
  let problem: string | undefined;
  readiness.report("states of exceptions", () => problem);

  const write = async (object: ExceptionObject, address: ObjectAddress): Promise<void> => {
    const expiry = Date.parse(object.spec?.expires ?? "");
    if (expiry > clock.now()) lookAgain(object, expiry);
    const status = statusOf(object, options);
    if (Object.entries(status).every(([key, value]) => Object(object.status)[key] === value)) return;
    const patch = { metadata: { resourceVersion: object.metadata!.resourceVersion }, status };
    try {
      await cluster!.mergePatch(EXCEPTION_KIND, address, patch, { subresource: "status", signal });
      problem = undefined;
    } catch (error) {
      lookAgain(object, 0);
      // Another pod was first, and the watch will show what it wrote.
      if (signal.aborted || isApiError(error, 404, 409)) return;
      const reason = failureMessage(error);
      if (!problem) Log.warn({ reason }, "Cannot write the state of an exception");
      problem = reason;
      await pause(RETRY_MS, signal);
    }
  };

  while (!signal.aborted) {
    const now = clock.now();
    for (const [uid, { address }] of [...due].filter(([, { at }]) => at <= now)) {
      const object = informer.get(address);
      if (due.delete(uid) && object && !signal.aborted) await write(object, address);
    }
    await pause(TICK_MS, signal);
  }
}

function statusOf(object: ExceptionObject, { clock, settings, enforcement }: HostEngineOptions): object {
  const { state, message, granted } = standingOf(
    object,
    clock.now(),
    one => enforcement.rulesOf(one).length > 0,
  );
  const obstacles = granted
    ? enforcement.rulesOf(granted).map(rule => obstacleTo(granted, rule, settings))
    : [];
  const caveat =
    obstacles.length > 0 && !obstacles.includes(undefined) ? ` It can never match: ${obstacles[0]}.` : "";
  return { state, message: message + caveat, observedGeneration: object.metadata!.generation };
}
