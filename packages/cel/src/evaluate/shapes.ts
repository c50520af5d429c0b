// The types that the API server guarantees. A field of a built-in kind needs no test of its type.
import { builtinTypeOf, fieldsOf, METADATA, type TypeName } from "@pepr/sdk/kinds";
import type { BindingRecord } from "@pepr/sdk/host";
import type { JsonType } from "../expression/nodes.js";

export interface Shape {
  name: TypeName;
  isNullable: boolean;
  /** It may be a Secret, whose `data` a callback sees decoded. */
  mayBeSecret?: boolean;
  /** The spec of a Pod, which unlike that of some templates is refused without containers. */
  hasContainers?: boolean;
}

const ANY: Shape = { name: "any", isNullable: true };
const CUSTOM = "custom resource";
const TEXTS = { group: "string", version: "string" };

/** The structs that are no part of a stored kind. */
const OTHER_STRUCTS: Record<TypeName, Record<string, TypeName>> = {
  [CUSTOM]: { metadata: METADATA },
  kind: { ...TEXTS, kind: "string" },
  resource: { ...TEXTS, resource: "string" },
  user: { username: "string", uid: "string", groups: "[]string", extra: "{}[]string" },
};

const SCALARS: Record<TypeName, JsonType[]> = {
  string: ["string"],
  quantity: ["string"],
  time: ["string"],
  bytes: ["string"],
  boolean: ["boolean"],
  integer: ["number"],
  number: ["number"],
  intOrString: ["string", "number"],
  any: ["map", "list", "string", "number", "boolean"],
};

/** The table is of the newest Kubernetes, which leaves these out where an earlier one writes null. */
const NULL_IN_EARLIER_RELEASES = [
  "batch.v1.PodFailurePolicyOnExitCodesRequirement.containerName",
  "batch.v1.PodFailurePolicyRule.onExitCodes",
  "batch.v1.PodFailurePolicyRule.onPodConditions",
];

export function shapeNamed(name: TypeName): Shape {
  return { name, isNullable: ["any", "time", "bytes"].includes(name) };
}

/** Of the object that a binding's callback gets. */
export function shapeOfSubject({ kind, anyGroup, subresource }: BindingRecord): Shape {
  const apiVersion = kind.group ? `${kind.group}/${kind.version}` : kind.version;
  const builtin = anyGroup || subresource ? undefined : builtinTypeOf({ apiVersion, kind: kind.kind });
  const mayBeSecret = kind.kind === "*" || (kind.kind === "Secret" && ["", "*"].includes(kind.group));
  return { name: builtin && builtin !== "any" ? builtin : CUSTOM, isNullable: false, mayBeSecret };
}

export function typesOf({ name }: Shape): JsonType[] {
  return SCALARS[name] ?? [name.startsWith("[]") ? "list" : "map"];
}

/** Of an item of a list, or a value under a key that is not known. */
export function shapeOfItem({ name }: Shape): Shape {
  if (!/^\W/.test(name)) return ANY;
  const item = name.slice(2);
  // A list that Go holds as nil is written as null.
  return { name: item, isNullable: shapeNamed(item).isNullable || /^\W/.test(item) };
}

/** A field that the table lacks may be one of a later Kubernetes. */
export function shapeOfField(shape: Shape, key: string): Shape {
  const own = OTHER_STRUCTS[shape.name];
  if (own) return Object.hasOwn(own, key) ? shapeNamed(own[key]!) : ANY;
  const field = fieldsOf(shape.name)?.get(key);
  if (!field) return shapeOfItem(shape);
  if (shape.name === "core.v1.Pod" && key === "spec")
    return { ...shapeNamed(field.type), hasContainers: true };
  if (shape.hasContainers && key === "containers") return shapeNamed(field.type);
  const keepsNil =
    field.fallback === null ||
    NULL_IN_EARLIER_RELEASES.includes(`${shape.name}.${key}`) ||
    (/^\W/.test(field.type) && !field.dropsZero);
  return { name: field.type, isNullable: keepsNil || shapeNamed(field.type).isNullable };
}

/** Whether CEL checks the names of its fields, and refuses one that it lacks. */
export function lacksField({ name }: Shape, key: string): boolean {
  return name !== CUSTOM && Object.hasOwn(OTHER_STRUCTS, name) && !Object.hasOwn(OTHER_STRUCTS[name]!, key);
}

export function isDeclaredStruct(shape: Shape): boolean {
  return lacksField(shape, "");
}
