import { type a, sdk } from "pepr";
import type { WebApp } from "./webapp";

const labelsOf = (app: WebApp) => ({ "example.com/webapp": app.metadata!.name! });

/** The owner reference has Kubernetes delete the object with its WebApp, and tells `Owns` whom to reconcile. */
const ownedBy = (app: WebApp) => ({
  name: app.metadata!.name,
  namespace: app.metadata!.namespace,
  labels: labelsOf(app),
  ownerReferences: sdk.getOwnerRefFrom(app, false, true),
});

export function deploymentOf(app: WebApp): a.Deployment {
  const { image, replicas, port } = app.spec!;
  return {
    metadata: ownedBy(app),
    spec: {
      replicas,
      selector: { matchLabels: labelsOf(app) },
      template: {
        metadata: { labels: labelsOf(app) },
        spec: { containers: [{ name: "web", image, ports: [{ containerPort: port }] }] },
      },
    },
  };
}

export function serviceOf(app: WebApp): a.Service {
  return {
    metadata: ownedBy(app),
    spec: { selector: labelsOf(app), ports: [{ port: 80, targetPort: app.spec!.port }] },
  };
}

/** An owner reference cannot reach into another namespace, so this one needs the finalizer. */
export function catalogEntryOf(app: WebApp): a.ConfigMap {
  const host = `${app.metadata!.name}.${app.metadata!.namespace}`;
  return { metadata: { name: host, namespace: "webapp-catalog" }, data: { url: `http://${host}.svc` } };
}
