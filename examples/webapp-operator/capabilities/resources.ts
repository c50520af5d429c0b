import type { a } from "pepr";
import type { WebApp } from "../api/v1/webapp_types";

const labelsOf = (app: WebApp) => ({ "example.com/webapp": app.metadata!.name! });

export function deploymentOf(app: WebApp, secret?: a.Secret): a.Deployment {
  const { image, replicas, port = 8080 } = app.spec;
  // A new version of the Secret changes the template, and so restarts the Pods.
  const annotations = secret && { "example.com/secret-version": secret.metadata!.resourceVersion! };
  const envFrom = secret && [{ secretRef: { name: secret.metadata!.name } }];
  return {
    kind: "Deployment",
    metadata: { name: app.metadata!.name, labels: labelsOf(app) },
    spec: {
      replicas,
      selector: { matchLabels: labelsOf(app) },
      template: {
        metadata: { labels: labelsOf(app), annotations },
        spec: {
          containers: [{ name: "web", image, envFrom, ports: [{ name: "http", containerPort: port }] }],
        },
      },
    },
  };
}

export function isRolledOut({ metadata, spec, status }: a.Deployment): boolean {
  const { availableReplicas = 0, updatedReplicas = 0, observedGeneration } = status ?? {};
  const wanted = spec?.replicas ?? 1;
  return (
    observedGeneration === metadata?.generation && updatedReplicas === wanted && availableReplicas >= wanted
  );
}

export function serviceOf(app: WebApp): a.Service {
  return {
    kind: "Service",
    metadata: { name: app.metadata!.name, labels: labelsOf(app) },
    spec: { selector: labelsOf(app), ports: [{ port: 80, targetPort: "http" }] },
  };
}

export function ingressesOf(app: WebApp): a.Ingress[] {
  const name = app.metadata!.name!;
  const paths = [{ path: "/", pathType: "Prefix", backend: { service: { name, port: { number: 80 } } } }];
  return (app.spec.hosts ?? []).map(host => ({
    kind: "Ingress",
    metadata: { name: `${name}.${host}` },
    spec: { rules: [{ host, http: { paths } }] },
  }));
}

/** It is in another namespace, where an owner reference cannot reach. */
export function catalogEntryOf(app: WebApp): a.ConfigMap {
  const host = `${app.metadata!.name}.${app.metadata!.namespace}`;
  return {
    kind: "ConfigMap",
    metadata: { name: host, namespace: "webapp-catalog" },
    data: { url: `http://${host}.svc` },
  };
}
