// What can change the verdict on an object that has not changed itself.
import { cacheInformer, cachesIn, pause, type Host, type LoadedModule } from "@pepr/runtime";
import type { Capability } from "@pepr/sdk";
import { NAMESPACE_KIND, type PolicyException } from "@pepr/sdk/host";
import type { HostEngineOptions } from "../engine-options.js";
import { followExceptions } from "../exceptions/follow.js";

export interface Rescans {
  /** Reviews the objects of a namespace again, or all. */
  rescan(namespace?: string): void;
  /** How long that takes for all. */
  durationMs(): number;
}

const TICK_MS = 1000;
/** A cached kind can change without pause. Scans for it then take at most a fifth of the time. */
const REST_FACTOR = 4;
const SHORTEST_REST_MS = 5000;

/** Asks for a scan whenever it is due, from now until the host stops. */
export async function followTriggers(
  host: Host,
  module: LoadedModule,
  { settings, enforcement, namespaces, clock }: HostEngineOptions,
  everyMs: number,
  { rescan, durationMs }: Rescans,
): Promise<void> {
  const expiries = new Map<PolicyException, number>();
  const rescanFor = (exception: PolicyException): void => {
    const listed = exception.namespaces?.every(name => name && !name.endsWith("*")) && exception.namespaces;
    for (const namespace of listed || [undefined]) rescan(namespace);
  };
  const noteExpiry = (exception: PolicyException): void => {
    const expiry = Date.parse(exception.expires ?? "");
    if (expiry > clock.now()) expiries.set(exception, expiry);
  };
  settings.exceptions.forEach(noteExpiry);
  if (settings.clusterExceptions) {
    followExceptions(host, enforcement, (exception, isGranted) => {
      if (isGranted) noteExpiry(exception);
      else expiries.delete(exception);
      rescanFor(exception);
    });
  }
  module.params?.onChange(() => rescan());
  if (namespaces) {
    host.informers!.get(NAMESPACE_KIND).subscribe(({ type, object, previous }) => {
      const [now, before] = [object, previous].map(one => JSON.stringify(one?.metadata?.labels));
      if (type !== "DELETED" && now !== before) rescan(object.metadata!.name);
    });
  }

  await host.readiness.whenReady();
  let hasStateChanged = false;
  const noteState = (): void => void (hasStateChanged = true);
  for (const cache of cachesIn(host, module)) cacheInformer(host.informers!, cache).subscribe(noteState);
  for (const capability of module.definition.capabilities)
    (capability as Partial<Capability>).Store?.subscribe(noteState);
  // Subscribing has replayed what the first scan sees anyway.
  hasStateChanged = false;

  const { signal } = host.shutdown;
  for (let scannedAt = performance.now(); !signal.aborted; await pause(TICK_MS, signal)) {
    for (const [exception, expiry] of expiries)
      if (clock.now() >= expiry && expiries.delete(exception)) rescanFor(exception);
    const restMs = hasStateChanged ? Math.max(SHORTEST_REST_MS, (REST_FACTOR + 1) * durationMs()) : Infinity;
    if (performance.now() - scannedAt < Math.min(everyMs, restMs)) continue;
    scannedAt = performance.now();
    hasStateChanged = false;
    rescan();
  }
}
