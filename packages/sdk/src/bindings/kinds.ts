import { modelToGroupVersionKind, type GenericClass, type GroupVersionKind } from "kubernetes-fluent-client";

/** The kind that a class stands for, unless one is given. */
export function resolveKind(model: GenericClass, given?: GroupVersionKind): GroupVersionKind {
  const kind = given ?? (model && modelToGroupVersionKind(model.name));
  if (kind?.kind) return kind;
  throw new Error(
    `The kind of class ${model?.name} is not known. Call RegisterKind for it first, or pass { group, version, kind } after it.`,
  );
}

/** The kind that an object's class is registered for, if any. */
export function kindOfInstance(object: object): GroupVersionKind | undefined {
  const name = object.constructor?.name;
  // Crossplane has a kind of this name.
  return name && name !== "Object" ? modelToGroupVersionKind(name) : undefined;
}
