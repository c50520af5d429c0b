import type { a } from "@pepr/sdk";
import fc from "fast-check";

/** Mostly the first value, so that a Pod breaks few controls and no fault hides behind another. */
const rarely = <T>(usual: T, ...others: T[]) =>
  fc.oneof(
    { weight: 14, arbitrary: fc.constant(usual) },
    { weight: 1, arbitrary: fc.constantFrom(...others) },
  );
const sometimes = <T>(...values: T[]) => rarely<T | undefined>(undefined, ...values);

const profiles = [
  { type: "RuntimeDefault" },
  { type: "Localhost", localhostProfile: "custom" },
  { type: "Unconfined" },
];
const handlers = ["", "db.example.com"].flatMap(host => [
  { httpGet: { port: 80, host } },
  { tcpSocket: { port: 80, host } },
]);
const capabilities =
  "AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT";
const sysctls = `kernel.shm_rmid_forced net.ipv4.ip_local_port_range net.ipv4.ip_local_reserved_ports
  net.ipv4.ip_unprivileged_port_start net.ipv4.ping_group_range net.ipv4.tcp_fin_timeout net.ipv4.tcp_rmem
  net.ipv4.tcp_keepalive_intvl net.ipv4.tcp_keepalive_probes net.ipv4.tcp_keepalive_time net.ipv4.tcp_wmem
  net.ipv4.tcp_syncookies`.split(/\s+/);
const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
const volumes = [
  {},
  { emptyDir: {} },
  { configMap: { name: "a" } },
  { secret: { secretName: "a" } },
  { downwardAPI: {} },
  { projected: { sources: [] } },
  { csi: { driver: "a.example.com" } },
  { persistentVolumeClaim: { claimName: "a" } },
  { ephemeral: { volumeClaimTemplate: { spec: claim } } },
  { image: { reference: "example.com/data:1" } },
  { hostPath: { path: "/data" } },
  { nfs: { server: "nfs.example.com", path: "/" } },
];

const sharedContext = {
  runAsUser: sometimes(0, 1000),
  appArmorProfile: sometimes(...profiles),
  seLinuxOptions: sometimes<object>(
    ...["container_t", "container_init_t", "container_kvm_t", "container_engine_t", "spc_t"].map(type => ({
      type,
    })),
    { user: "system_u" },
    { role: "system_r" },
    { level: "s0:c1" },
  ),
};

const container = fc.record({
  image: fc.constant("example.com/app:1"),
  hostPort: sometimes(0, 8000),
  livenessProbe: sometimes(...handlers),
  readinessProbe: sometimes(...handlers),
  startupProbe: sometimes(...handlers),
  lifecycle: sometimes<object>(...handlers.flatMap(hook => [{ postStart: hook }, { preStop: hook }])),
  securityContext: fc.record({
    ...sharedContext,
    privileged: sometimes(true, false),
    procMount: sometimes("Default", "Unmasked"),
    runAsNonRoot: sometimes(true, false),
    seccompProfile: sometimes(...profiles),
    allowPrivilegeEscalation: rarely<boolean | undefined>(false, true, undefined),
    capabilities: fc.record({
      drop: rarely<string[] | undefined>(["ALL"], undefined, ["all"], ["NET_RAW"], ["NET_RAW", "ALL"]),
      add: sometimes(["NET_BIND_SERVICE"], capabilities.split(" "), ["NET_RAW"], ["CAP_CHOWN"], ["chown"]),
    }),
  }),
});

const draft = fc.record({
  windows: sometimes("plain", "hostProcess"),
  appArmor: sometimes("runtime/default", "localhost/custom", "unconfined", ""),
  hostNetwork: sometimes(true, false),
  hostPID: sometimes(true, false),
  hostIPC: sometimes(true, false),
  volumes: fc.array(fc.constantFrom<object>(...volumes), { maxLength: 1 }),
  containers: fc.array(container, { minLength: 1, maxLength: 2 }),
  initContainers: fc.array(container, { maxLength: 1 }),
  securityContext: fc.record({
    ...sharedContext,
    runAsNonRoot: rarely<boolean | undefined>(true, false, undefined),
    seccompProfile: rarely<object | undefined>(profiles[0], undefined, ...profiles),
    sysctls: sometimes(sysctls, ["kernel.msgmax"], ["net.core.somaxconn"]),
  }),
});

type Draft = typeof draft extends fc.Arbitrary<infer T> ? T : never;

/** Resolves the combinations that the API server refuses as invalid before any policy sees them. */
function toPod({ windows, appArmor, ...spec }: Draft, index: number): a.Pod {
  const all = [...spec.containers, ...spec.initContainers];
  const ownUsers = all.some(({ securityContext }) => securityContext.procMount === "Unmasked");
  const shared = windows || ownUsers ? {} : { hostPID: spec.hostPID, hostIPC: spec.hostIPC };
  const hostNetwork = windows ? windows === "hostProcess" : spec.hostNetwork && !ownUsers;
  const contextOf = (context: { runAsNonRoot?: boolean }) =>
    windows
      ? { runAsNonRoot: context.runAsNonRoot, windowsOptions: { hostProcess: windows === "hostProcess" } }
      : { ...context, ...(appArmor !== undefined && { appArmorProfile: undefined }) };
  const toContainer = (source: Draft["containers"][number]) => {
    const { hostPort, securityContext, ...rest } = source;
    const position = all.indexOf(source);
    const port = hostPort && hostPort + position;
    if (securityContext.privileged) securityContext.allowPrivilegeEscalation = undefined;
    return {
      ...rest,
      name: `c${position}`,
      ports: port === undefined ? undefined : [{ containerPort: port || 80 + position, hostPort: port }],
      securityContext: contextOf(securityContext),
    };
  };
  const usesSysctls = !hostNetwork && !shared.hostIPC;
  const podContext = {
    ...spec.securityContext,
    sysctls: usesSysctls ? spec.securityContext.sysctls?.map(name => ({ name, value: "1" })) : undefined,
  };
  const annotations = { "container.apparmor.security.beta.kubernetes.io/c0": windows ? undefined : appArmor };
  const pod = {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: `pod-${index}`, annotations },
    spec: {
      ...shared,
      hostNetwork,
      ...(windows ? { os: { name: "windows" } } : ownUsers && { hostUsers: false }),
      securityContext: contextOf(podContext),
      volumes: spec.volumes.map(source => ({ name: "data", ...source })),
      containers: spec.containers.map(toContainer),
      // Only a sidecar may have probes and hooks.
      initContainers: spec.initContainers.map(init => ({ ...toContainer(init), restartPolicy: "Always" })),
    },
  };
  return JSON.parse(JSON.stringify(pod));
}

/** Valid Pods, the same on every run, on both sides of every control. */
export function generatePods(count: number): a.Pod[] {
  return fc.sample(draft, { seed: 7, numRuns: count, unbiased: true }).map(toPod);
}
