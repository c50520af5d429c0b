import type { ModuleEnforcement } from "@pepr/engine";
import { isApiError, pause, type Host, type Informer, type ObjectChange } from "@pepr/runtime";
import { EXCEPTION_KIND, grantedTo, type ExceptionObject, type PolicyException } from "@pepr/sdk/host";

const NO_CRD =
  "The cluster does not serve PeprException. To install it: pepr crd exceptions | kubectl apply -f -";

/** Keeps `enforcement` in step with the module's PeprExceptions. `onChange` gets each that comes or goes. */
export function followExceptions(
  { informers, readiness, registry, shutdown }: Host,
  enforcement: ModuleEnforcement,
  onChange?: (exception: PolicyException, isGranted: boolean) => void,
): Informer<ExceptionObject> {
  if (!informers) throw new Error("clusterExceptions needs a cluster. Set KUBECONFIG, or run in a pod.");
  const informer = informers.get<ExceptionObject>(EXCEPTION_KIND);
  const inForce = new Map<string, PolicyException>();
  informer.subscribe(change => {
    if (onlyStateChanged(change)) return;
    const { type, object } = change;
    const uid = object.metadata!.uid!;
    const earlier = inForce.get(uid);
    if (earlier) {
      inForce.delete(uid);
      enforcement.revoke(earlier);
      onChange?.(earlier, false);
    }
    const granted = type !== "DELETED" && grantedTo(registry.module.uuid, object);
    if (!granted) return;
    inForce.set(uid, granted);
    enforcement.grant(granted);
    onChange?.(granted, true);
  });

  // A pod that has not read them would refuse what they allow. With no CRD there are none to read.
  const lacksCrd = (): boolean => isApiError(informer.lastError, 404);
  const loaded = async (): Promise<void> => {
    while (!informer.hasSynced && !lacksCrd() && !shutdown.signal.aborted)
      await Promise.race([informer.synced, pause(100)]);
  };
  const problem = (): string | undefined => (lacksCrd() ? NO_CRD : informer.lastError?.message);
  if (!informer.hasSynced) readiness.waitFor("exceptions", loaded(), problem);
  readiness.report("exceptions", () => (informer.hasSynced || lacksCrd() ? problem() : undefined));
  return informer;
}

/** Whether an update left the spec and the approval as they were, as when a pod writes `status.state`. */
export function onlyStateChanged({ type, object, previous }: ObjectChange<ExceptionObject>): boolean {
  const meaningOf = ({ metadata, spec, status }: ExceptionObject): string =>
    JSON.stringify([metadata?.generation, metadata?.deletionTimestamp, spec, status?.approval]);
  return type === "MODIFIED" && meaningOf(object) === meaningOf(previous!);
}
