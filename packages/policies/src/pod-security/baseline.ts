import type { a } from "@pepr/sdk";
import { eachContainer, eachContext, type Container, type Control } from "./control.js";

const DEFAULT_CAPABILITIES = [
  "AUDIT_WRITE",
  "CHOWN",
  "DAC_OVERRIDE",
  "FOWNER",
  "FSETID",
  "KILL",
  "MKNOD",
  "NET_BIND_SERVICE",
  "SETFCAP",
  "SETGID",
  "SETPCAP",
  "SETUID",
  "SYS_CHROOT",
];
const SAFE_SYSCTLS = [
  "kernel.shm_rmid_forced",
  "net.ipv4.ip_local_port_range",
  "net.ipv4.ip_local_reserved_ports",
  "net.ipv4.ip_unprivileged_port_start",
  "net.ipv4.ping_group_range",
  "net.ipv4.tcp_fin_timeout",
  "net.ipv4.tcp_keepalive_intvl",
  "net.ipv4.tcp_keepalive_probes",
  "net.ipv4.tcp_keepalive_time",
  "net.ipv4.tcp_rmem",
  "net.ipv4.tcp_syncookies",
  "net.ipv4.tcp_wmem",
];
const SELINUX_TYPES = ["container_t", "container_init_t", "container_kvm_t", "container_engine_t"];
const CONFINING_PROFILES = ["RuntimeDefault", "Localhost"];
const APPARMOR_ANNOTATION = "container.apparmor.security.beta.kubernetes.io/";

export function addsOnly(allowed: string[]): Control {
  return eachContainer(({ securityContext }) => {
    const extra = securityContext?.capabilities?.add?.filter(name => !allowed.includes(name)) ?? [];
    return extra.length > 0 && `must not add the capabilities ${extra.join(", ")}`;
  });
}

export function isConfining(profile: { type: string } | undefined): boolean {
  return CONFINING_PROFILES.includes(profile?.type ?? "");
}

export function neverUnconfined(field: "seccompProfile" | "appArmorProfile"): Control {
  return eachContext(({ [field]: profile }) =>
    profile && !isConfining(profile) ? `must not set ${field}.type to ${profile.type}` : false,
  );
}

/** The API server copies the older annotation to the field, so both give the same words, once. */
function appArmor(pod: a.Pod): string[] {
  const annotated = Object.entries(pod.metadata?.annotations ?? {})
    .filter(([key]) => key.startsWith(APPARMOR_ANNOTATION))
    .filter(([, profile]) => !/^(runtime\/default$|localhost\/|$)/.test(profile))
    .map(([key]) => key.slice(APPARMOR_ANNOTATION.length))
    .map(name => `container "${name}" must not set appArmorProfile.type to Unconfined`);
  return [...new Set([...neverUnconfined("appArmorProfile")(pod), ...annotated])].sort();
}

function hostsCalledBy({ livenessProbe, readinessProbe, startupProbe, lifecycle }: Container): string[] {
  return [livenessProbe, readinessProbe, startupProbe, lifecycle?.postStart, lifecycle?.preStop]
    .flatMap(handler => [handler?.httpGet?.host, handler?.tcpSocket?.host])
    .filter((host): host is string => Boolean(host));
}

/** The baseline level, by the alias of each control. */
export const baseline: Record<string, Control> = {
  "host-process": eachContext(
    ({ windowsOptions }) => windowsOptions?.hostProcess === true && "must not set windowsOptions.hostProcess",
  ),
  "host-namespaces": ({ spec }) =>
    (["hostNetwork", "hostPID", "hostIPC"] as const)
      .filter(field => spec?.[field])
      .map(field => `the Pod must not set ${field}`),
  privileged: eachContainer(
    ({ securityContext }) => securityContext?.privileged === true && "must not be privileged",
  ),
  capabilities: addsOnly(DEFAULT_CAPABILITIES),
  "volume-types": ({ spec }) =>
    (spec?.volumes ?? [])
      .filter(({ hostPath }) => hostPath)
      .map(({ name }) => `volume "${name}" must not be of type hostPath`),
  "host-ports": eachContainer(({ ports = [] }, { spec }) => {
    // On the host's network every port is a host port, though a manifest need not say so.
    const taken = ports
      .map(port => port.hostPort || (spec?.hostNetwork && port.containerPort))
      .filter(Boolean);
    return taken.length > 0 && `must not use the hostPort ${taken.join(", ")}`;
  }),
  "host-probes": eachContainer(container => {
    const hosts = hostsCalledBy(container);
    return hosts.length > 0 && `must not aim a probe or a lifecycle hook at the host ${hosts.join(", ")}`;
  }),
  apparmor: appArmor,
  selinux: eachContext(({ seLinuxOptions: { type, user, role } = {} }) => {
    const set = [type && !SELINUX_TYPES.includes(type) && `type ${type}`, user && "user", role && "role"];
    return set.some(Boolean) && `must not set the SELinux ${set.filter(Boolean).join(", ")}`;
  }),
  "proc-mount": eachContainer(
    ({ securityContext: { procMount = "Default" } = {} }) =>
      procMount !== "Default" && `must not set procMount to ${procMount}`,
  ),
  seccomp: neverUnconfined("seccompProfile"),
  sysctls: ({ spec }) =>
    (spec?.securityContext?.sysctls ?? [])
      .filter(({ name }) => !SAFE_SYSCTLS.includes(name))
      .map(({ name }) => `the Pod must not set the sysctl ${name}`),
};
