import { sdk, type a } from "@pepr/sdk";

/** One control of the standards. It lists what a Pod does wrong, and nothing for a Pod that complies. */
export type Control = (pod: a.Pod) => string[];

type PodSpec = NonNullable<a.Pod["spec"]>;
export type Container = ReturnType<typeof sdk.containers>[number];

/** The Pod or one of its containers, with the security settings that both can have. */
export interface Scope {
  label: string;
  context: NonNullable<Container["securityContext"] | PodSpec["securityContext"]>;
}

export function containersOf(pod: a.Pod): Container[] {
  return sdk.containers({ Raw: pod });
}

export function podScope(pod: a.Pod): Scope {
  return { label: "the Pod", context: pod.spec?.securityContext ?? {} };
}

export function containerScopes(pod: a.Pod): Scope[] {
  return containersOf(pod).map(({ name, securityContext }) => ({
    label: `container "${name}"`,
    context: securityContext ?? {},
  }));
}

/** A control that looks at each container. `fault` returns what is wrong with one, if anything. */
export function eachContainer(fault: (container: Container, pod: a.Pod) => string | false): Control {
  return pod =>
    containersOf(pod).flatMap(container => {
      const found = fault(container, pod);
      return found ? [`container "${container.name}" ${found}`] : [];
    });
}

/** A control that looks at the Pod's security context, and at each container's. */
export function eachContext(fault: (context: Scope["context"]) => string | false): Control {
  return pod =>
    [podScope(pod), ...containerScopes(pod)].flatMap(({ label, context }) => {
      const found = fault(context);
      return found ? [`${label} ${found}`] : [];
    });
}

export function allOf(...controls: Control[]): Control {
  return pod => controls.flatMap(control => control(pod));
}
