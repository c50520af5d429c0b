import { a, Capability, K8s, TerminalError } from "pepr";
import { catalogEntryOf, deploymentOf, serviceOf } from "./resources";
import { type Condition, WebApp } from "./webapp";

export const operator = new Capability({
  name: "webapp",
  description: "Runs each WebApp as a Deployment and a Service.",
  // What the callbacks call. The build adds what the watches and the finalizer need.
  rbac: [
    { apiGroups: ["apps"], resources: ["deployments"], verbs: ["create", "patch"] },
    { apiGroups: [""], resources: ["services"], verbs: ["create", "patch"] },
    { apiGroups: [""], resources: ["configmaps"], verbs: ["create", "patch", "delete"] },
    { apiGroups: ["example.com"], resources: ["webapps/status"], verbs: ["patch"] },
  ],
});

operator
  .When(WebApp)
  .IsCreatedOrUpdated()
  .Owns(a.Deployment)
  .Owns(a.Service)
  .Reconcile(reconcile, { collapse: true, skipStatusChanges: true })
  .Finalize(cleanUp);

async function reconcile(app: WebApp): Promise<void> {
  if (app.metadata!.deletionTimestamp) return;
  if (!/^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$/.test(app.metadata!.name!)) {
    const message = "The name must suit a Service: a letter, then up to 62 letters, digits and hyphens.";
    await setReady(app, "False", "InvalidName", message);
    throw new TerminalError(message);
  }

  // `force` takes back a field that someone has edited.
  const { metadata, status } = await K8s(a.Deployment).Apply(deploymentOf(app), { force: true });
  await K8s(a.Service).Apply(serviceOf(app), { force: true });
  await K8s(a.ConfigMap).Apply(catalogEntryOf(app), { force: true });

  const { replicas } = app.spec!;
  const { availableReplicas = 0, updatedReplicas = 0, observedGeneration } = status ?? {};
  const isRolledOut = observedGeneration === metadata!.generation && updatedReplicas === replicas;
  const message = `${availableReplicas} of ${replicas} replicas are available`;
  if (isRolledOut && availableReplicas >= replicas) await setReady(app, "True", "Available", message);
  else await setReady(app, "False", "Progressing", message);
}

async function cleanUp(app: WebApp): Promise<void> {
  await K8s(a.ConfigMap).Delete(catalogEntryOf(app));
}

async function setReady(app: WebApp, status: Condition["status"], reason: string, message: string) {
  const { name, namespace, generation: observedGeneration } = app.metadata!;
  const before = app.status?.conditions?.find(({ type }) => type === "Ready");
  const lastTransitionTime = before?.status === status ? before.lastTransitionTime : new Date().toISOString();
  const ready = { type: "Ready", status, reason, message, observedGeneration, lastTransitionTime };
  await K8s(WebApp).PatchStatus({ metadata: { name, namespace }, status: { conditions: [ready] } });
}
