import { addsOnly, baseline, isConfining, neverUnconfined } from "./baseline.js";
import {
  allOf,
  containerScopes,
  eachContainer,
  eachContext,
  podScope,
  type Control,
  type Scope,
} from "./control.js";

const VOLUME_TYPES = [
  "configMap",
  "csi",
  "downwardAPI",
  "emptyDir",
  "ephemeral",
  "image",
  "persistentVolumeClaim",
  "projected",
  "secret",
];

/** Windows has no such setting, and the API server refuses it on a Windows Pod. */
function linuxOnly(control: Control): Control {
  return pod => (pod.spec?.os?.name === "windows" ? [] : control(pod));
}

/** Each container that leaves `field` unset must inherit a safe value from the Pod. */
function mustInherit(
  field: "runAsNonRoot" | "seccompProfile",
  isSafe: (context: Scope["context"]) => boolean,
  setting: string,
): Control {
  return pod =>
    isSafe(podScope(pod).context)
      ? []
      : containerScopes(pod)
          .filter(({ context }) => context[field] === undefined)
          .map(({ label }) => `${label} or the Pod must set ${setting}`);
}

/** The restricted level: baseline, with three controls made stricter and three added. */
export const restricted: Record<string, Control> = {
  ...baseline,
  "volume-types": ({ spec }) =>
    (spec?.volumes ?? []).flatMap(({ name, ...sources }) =>
      Object.keys(sources)
        .filter(type => !VOLUME_TYPES.includes(type))
        .map(type => `volume "${name}" must not be of type ${type}`),
    ),
  capabilities: linuxOnly(
    allOf(
      eachContainer(
        ({ securityContext }) =>
          !securityContext?.capabilities?.drop?.includes("ALL") && "must drop ALL capabilities",
      ),
      addsOnly(["NET_BIND_SERVICE"]),
    ),
  ),
  seccomp: linuxOnly(
    allOf(
      neverUnconfined("seccompProfile"),
      mustInherit(
        "seccompProfile",
        ({ seccompProfile }) => isConfining(seccompProfile),
        "seccompProfile.type to RuntimeDefault or Localhost",
      ),
    ),
  ),
  "privilege-escalation": linuxOnly(
    eachContainer(
      ({ securityContext }) =>
        securityContext?.allowPrivilegeEscalation !== false && "must set allowPrivilegeEscalation to false",
    ),
  ),
  "run-as-non-root": allOf(
    eachContext(({ runAsNonRoot }) => runAsNonRoot === false && "must not set runAsNonRoot to false"),
    mustInherit("runAsNonRoot", ({ runAsNonRoot }) => runAsNonRoot === true, "runAsNonRoot to true"),
  ),
  "run-as-user": eachContext(({ runAsUser }) => runAsUser === 0 && "must not set runAsUser to 0"),
};
