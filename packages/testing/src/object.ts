import type { KubeObject } from "@pepr/sdk/host";

export { GENERATED_ENDING } from "@pepr/engine";
export { groupKind, groupKindOf, typeOf, type KubeObject } from "@pepr/sdk/host";

/** What the classes in `a` describe: the compiler cannot tell that the type is filled in. */
export interface Identifiable {
  apiVersion?: string;
  kind?: string;
  metadata?: object;
}

export function identified(object: Identifiable): KubeObject {
  if (typeof object?.apiVersion === "string" && typeof object.kind === "string") return object as KubeObject;
  throw new TypeError('An object needs an apiVersion and a kind, such as "v1" and "Pod".');
}

export type FieldPath = (string | number)[];

/** Such as `spec.containers[0].image`. */
export function pathText(path: FieldPath): string {
  return path.map((key, at) => (typeof key === "number" ? `[${key}]` : at === 0 ? key : `.${key}`)).join("");
}
