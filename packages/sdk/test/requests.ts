import { a, Capability } from "@pepr/sdk";

/** An admission request to create `object`, which is a Pod unless `fields` say otherwise. */
export function requestFor(object, fields = {}) {
  return {
    uid: "1",
    kind: { group: "", version: "v1", kind: "Pod" },
    resource: { group: "", version: "v1", resource: "pods" },
    name: object?.metadata?.name ?? "",
    namespace: object?.metadata?.namespace,
    operation: "CREATE",
    userInfo: {},
    object,
    ...fields,
  };
}

/** A capability after `define` has added bindings to it. */
export function capabilityWith(define, config = {}) {
  const capability = new Capability({ name: "test", description: "", ...config });
  define(capability);
  return capability;
}

export const createdPods = ({ When }) => When(a.Pod).IsCreated();
export const nothing = () => {};
