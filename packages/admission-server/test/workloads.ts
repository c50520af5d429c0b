const podSpec = (image: string, more = {}) => ({ containers: [{ name: "app", image, ...more }] });

export const pod = (name: string, image: string, metadata = {}) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name, ...metadata },
  spec: podSpec(image),
});

export const workload = (kind: string, name: string, image: string, metadata = {}) => ({
  apiVersion: "apps/v1",
  kind,
  metadata: { name, ...metadata },
  spec: {
    replicas: 3,
    selector: { matchLabels: { app: "a" } },
    template: { metadata: { labels: { app: "a" } }, spec: podSpec(image) },
  },
});

export const cronJob = (name: string, image: string, container = {}) => ({
  apiVersion: "batch/v1",
  kind: "CronJob",
  metadata: { name },
  spec: {
    schedule: "0 0 * * *",
    jobTemplate: { spec: { template: { spec: { ...podSpec(image, container), restartPolicy: "Never" } } } },
  },
});

export const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }) => ({
  ownerReferences: [{ apiVersion, kind, name, uid, controller: true }],
});

export const NO_LATEST = `When(a.Pod).IsCreatedOrUpdated().Alias("no-latest").Validate(
  pod => (pod.Raw.spec.containers[0].image.endsWith(":latest") ? pod.Deny("pin the image") : pod.Approve()),
  { link: "https://wiki.example.com/tags" },
);`;
