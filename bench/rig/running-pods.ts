// The Pods of an imagined cluster, after `running-pod.json`. The same on each run.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { a } from "@pepr/sdk";
import { workloadFile } from "./rig.js";

type Spec = NonNullable<a.Pod["spec"]>;
type Container = Spec["containers"][number];

/** What the replicas of one controller share. */
interface Workload {
  name: string;
  namespace: string;
  replicas: number;
  owner: { apiVersion: string; kind: string; name: string; uid: string; controller: true };
  labels: Record<string, string>;
  annotations: Record<string, string>;
  spec: Spec;
  digests: string[];
  /** Those that the controller manages. */
  fields?: object;
}

const SAMPLE = (JSON.parse(readFileSync(workloadFile("running-pod.json"), "utf8")) as a.Pod).spec!;
const WORDS = `account audit auth batch billing broker cache cart catalog checkout client config database edge
  email export feature fraud gateway geo import index invoice ledger limit log media metrics notify order payment
  pool price profile queue quota region report retry review search session shard shipping stock stream tax tenant
  timeout token trace upload user vault worker zone`.split(/\s+/);
const OWNERS = ["ReplicaSet", "ReplicaSet", "ReplicaSet", "StatefulSet", "DaemonSet", "Job"];
const REPLICAS = [1, 1, 1, 2, 2, 3, 3, 3, 5, 8, 12, 30];
const CONDITIONS = ["PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled"];
const WORKLOADS_IN_A_NAMESPACE = 40;
const NODES = 5000;
/** The fields by which the API server tells the items of a list apart. */
const LIST_KEYS = ["containerPort", "mountPath", "uid", "name", "type", "ip"];

class Dice {
  readonly #seed: string;
  #rolls = 0;
  #digits = "";

  constructor(seed: string) {
    this.#seed = seed;
  }

  hex(length: number): string {
    while (this.#digits.length < length)
      this.#digits += createHash("sha512").update(`${this.#seed} ${this.#rolls++}`).digest("hex");
    const taken = this.#digits.slice(0, length);
    this.#digits = this.#digits.slice(length);
    return taken;
  }

  below(limit: number): number {
    return parseInt(this.hex(7), 16) % limit;
  }

  pick<T>(choices: T[]): T {
    return choices[this.below(choices.length)]!;
  }

  words(count: number, separator: string): string {
    return Array.from({ length: count }, () => this.pick(WORDS)).join(separator);
  }

  uid(): string {
    return [8, 4, 4, 4, 12].map(length => this.hex(length)).join("-");
  }
}

/** Without end, and about 12 KB each. A workload has six replicas on average, and settings of its own. */
export function* runningPods(): Generator<a.Pod, never> {
  const dice = new Dice("pods");
  for (let index = 0; ; index++) {
    const workload = workloadOf(dice, index);
    for (let replica = 0; replica < workload.replicas; replica++) yield podOf(dice, workload, replica);
  }
}

function workloadOf(dice: Dice, index: number): Workload {
  const place = Math.floor(index / WORKLOADS_IN_A_NAMESPACE);
  const team = new Dice(`team ${place}`).words(2, "-");
  const name = `${dice.words(2, "-")}-${index}`;
  const kind = dice.pick(OWNERS);
  const hash = dice.hex(10);
  const [app, proxy] = SAMPLE.containers as [Container, Container];
  const own = (sample: Container, containerName: string, settings: number): Container => ({
    ...sample,
    name: containerName,
    image: `registry.example.com/${team}/${containerName}:${dice.below(9)}.${dice.below(40)}.${dice.below(20)}`,
    ports: [{ name: "http", containerPort: 3000 + dice.below(6000), protocol: "TCP" }],
    env: settingsOf(dice, settings),
    resources: {
      limits: { memory: `${100 * (3 + dice.below(30))}Mi` },
      requests: { cpu: `${10 * (1 + dice.below(90))}m`, memory: `${64 * (1 + dice.below(4))}Mi` },
    },
  });
  const unprobed = { ...app, livenessProbe: undefined, readinessProbe: undefined };
  const containers = [
    own(kind === "Job" ? unprobed : app, name, 4 + dice.below(22)),
    ...(dice.below(4) > 0
      ? [{ ...proxy, image: `registry.example.com/mesh/proxy:1.${dice.below(4)}.0` }]
      : []),
    ...(dice.below(5) === 0 ? [own(unprobed, "exporter", dice.below(5))] : []),
  ];
  const volumes = [
    { name: "config", configMap: { name: `${name}-${dice.hex(6)}`, defaultMode: 420 } },
    SAMPLE.volumes![1]!,
    ...(kind === "StatefulSet"
      ? [{ name: "data", persistentVolumeClaim: { claimName: `data-${name}` } }]
      : []),
    ...(kind === "DaemonSet" ? [{ name: "logs", hostPath: { path: `/var/log/${name}`, type: "" } }] : []),
  ];
  return {
    name: kind === "ReplicaSet" ? `${name}-${hash}` : name,
    namespace: `${team}-${place}`,
    replicas: dice.pick(REPLICAS),
    owner: {
      apiVersion: kind === "Job" ? "batch/v1" : "apps/v1",
      kind,
      name: kind === "ReplicaSet" ? `${name}-${hash}` : name,
      uid: dice.uid(),
      controller: true,
    },
    labels: {
      app: name,
      team,
      version: `v${dice.below(30)}`,
      [kind === "ReplicaSet" ? "pod-template-hash" : "controller-revision-hash"]: hash,
      [`example.com/${dice.pick(WORDS)}`]: dice.pick(WORDS),
    },
    annotations: { "checksum/config": dice.hex(64), "prometheus.io/scrape": String(dice.below(2) === 0) },
    spec: {
      ...SAMPLE,
      volumes,
      initContainers: dice.below(2) === 0 ? [own(SAMPLE.initContainers![0]!, "init", 2)] : undefined,
      containers,
      restartPolicy: kind === "Job" ? "Never" : "Always",
      serviceAccountName: name,
      serviceAccount: name,
    },
    digests: containers.map(({ image }) => createHash("sha256").update(image!).digest("hex")),
  };
}

function settingsOf(dice: Dice, count: number): Container["env"] {
  const values = [
    () => ({ value: String(dice.below(10_000)) }),
    () => ({ value: dice.pick(WORDS) }),
    () => ({ value: `https://${dice.words(2, "-")}.svc:${dice.below(9000)}/${dice.pick(WORDS)}` }),
    () => ({ valueFrom: { secretKeyRef: { name: dice.words(2, "-"), key: dice.pick(WORDS) } } }),
  ];
  const names = new Set(Array.from({ length: count }, () => dice.words(2, "_").toUpperCase()));
  return [...names].map(name => ({ name, ...dice.pick(values)() }));
}

function podOf(dice: Dice, workload: Workload, replica: number): a.Pod {
  const { namespace, owner, labels, annotations, digests } = workload;
  let clock = Date.UTC(2026, 0) + dice.below(20_000_000) * 1000;
  // The models call a time a Date, but it travels as text with no fraction.
  const later = (): Date =>
    new Date((clock += dice.below(9) * 1000)).toISOString().replace(".000", "") as unknown as Date;
  const node = dice.below(NODES);
  const subnet = `${node >> 8}.${node % 256}`;
  const podIP = `10.${subnet}.${dice.below(250)}`;
  const creationTimestamp = later();
  const name = `${workload.name}-${owner.kind === "StatefulSet" ? "" : dice.hex(4)}${replica}`;
  const spec = { ...workload.spec, nodeName: `node-${subnet.replace(".", "-")}.example.com` };
  const status = {
    phase: "Running",
    conditions: CONDITIONS.map(type => ({ type, status: "True", lastTransitionTime: later() })),
    hostIP: `172.16.${subnet}`,
    podIP,
    podIPs: [{ ip: podIP }],
    startTime: creationTimestamp,
    containerStatuses: spec.containers.map(({ name, image = "" }, at) => ({
      name,
      state: { running: { startedAt: later() } },
      ready: true,
      restartCount: dice.pick([0, 0, 0, 1, 7]),
      image,
      imageID: `${image.split(":")[0]}@sha256:${digests[at]}`,
      containerID: `containerd://${dice.hex(64)}`,
      started: true,
    })),
    qosClass: "Burstable",
  };
  const given = { labels, annotations, ownerReferences: [owner] };
  const managed = (manager: string, time: Date, fields: object): object => ({
    manager,
    operation: "Update",
    apiVersion: "v1",
    time,
    fieldsType: "FieldsV1",
    fieldsV1: fields,
  });
  const managedFields = [
    managed(
      "kube-controller-manager",
      creationTimestamp,
      (workload.fields ??= fieldsOf({ metadata: given, spec: workload.spec })),
    ),
    {
      ...managed("kubelet", later(), fieldsOf({ status: { ...status, containerStatuses: [] } })),
      subresource: "status",
    },
  ];
  const metadata = { name, namespace, uid: dice.uid(), generation: 1, creationTimestamp, managedFields };
  return { kind: "Pod", apiVersion: "v1", metadata: { ...metadata, ...given }, spec, status };
}

/** A value's fields, as `managedFields` lists them. */
function fieldsOf(value: unknown): object {
  if (typeof value !== "object" || value === null) return {};
  const fields: Record<string, object> = {};
  if (Array.isArray(value)) {
    for (const item of value as Record<string, unknown>[]) {
      const key = LIST_KEYS.find(candidate => item[candidate] !== undefined);
      if (key) fields[`k:${JSON.stringify({ [key]: item[key] })}`] = fieldsOf(item);
    }
  } else {
    for (const [key, field] of Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      if (field !== undefined) fields[`f:${key}`] = fieldsOf(field);
  }
  return Object.keys(fields).length > 0 ? { ".": {}, ...fields } : {};
}
