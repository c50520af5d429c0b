import { a, Capability, type ObjectContext } from "pepr";
import { WebApp } from "../api/v1/webapp_types";
import { WebApp as OldWebApp } from "../api/v1alpha1/webapp_types";
import { catalogEntryOf, deploymentOf, ingressesOf, isRolledOut, serviceOf } from "./resources";

export const operator = new Capability({
  name: "webapp",
  description: "Runs each WebApp as a Deployment and a Service.",
});
const { Cache, Convert, When } = operator;

const secrets = Cache(a.Secret, { metadataOnly: true });

When(WebApp)
  .IsCreatedOrUpdated()
  .Owns(a.Deployment)
  .Owns(a.Service)
  .DependsOn(a.Secret, app => app.spec.secretName)
  .Reconcile((app, _phase, _log, context) => reconcile(app, context), {
    collapse: true,
    skipStatusChanges: true,
  });

When(WebApp)
  .IsCreatedOrUpdated()
  .Generate([a.ConfigMap, a.Ingress], app => [catalogEntryOf(app), ...ingressesOf(app)]);

Convert(OldWebApp, WebApp, {
  up: ({ spec: { size, ...rest } }) => ({ spec: { ...rest, replicas: size } }),
  down: ({ spec: { replicas, ...rest } }) => ({ spec: { ...rest, size: replicas } }),
});

async function reconcile(app: WebApp, { apply, event, setCondition }: ObjectContext): Promise<void> {
  if (app.metadata!.deletionTimestamp) return;
  const { secretName, replicas } = app.spec;
  const secret = secretName ? secrets.get(secretName, app.metadata!.namespace) : undefined;
  if (secretName && !secret) {
    event("Warning", "SecretMissing", `The Secret ${secretName} does not exist.`);
    return setCondition("Ready", "False", "SecretMissing", `Create the Secret ${secretName}.`);
  }

  const deployment = await apply(deploymentOf(app, secret));
  await apply(serviceOf(app));
  const isReady = isRolledOut(deployment);
  const message = `${deployment.status?.availableReplicas ?? 0} of ${replicas} replicas are available`;
  setCondition("Ready", isReady, isReady ? "Available" : "Progressing", message);
}
