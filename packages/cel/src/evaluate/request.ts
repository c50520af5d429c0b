// The request that a validation is given.
import { operationsOf, type BindingRecord } from "@pepr/sdk/host";
import { call, equals, has, literal, read, root, select, TRUE } from "../expression/build.js";
import type { Expr } from "../expression/nodes.js";
import { textOf, truthy } from "./coercion.js";
import { valueAt } from "./request-values.js";
import type { Run } from "./run.js";
import { shapeNamed, shapeOfSubject } from "./shapes.js";
import {
  boolean,
  choose,
  constant,
  native,
  NULL,
  opaque,
  record,
  text,
  UNDEFINED,
  type Leaf,
  type Value,
} from "./values.js";

const REQUEST_FIELDS = {
  kind: "kind",
  requestKind: "kind",
  requestResource: "resource",
  subResource: "string",
  requestSubResource: "string",
  name: "string",
  namespace: "string",
  dryRun: "boolean",
  options: "any",
};

export function isOperation(operation: string): Expr {
  return equals(read(select(root("request"), "operation"), literal("")), literal(operation));
}

/** The object that a binding is about. */
export function subjectOf({ event }: BindingRecord): Expr {
  return root(event === "DELETE" ? "oldObject" : "object");
}

/** With `ofStored`, the request by which `tolerateExisting` asks about the stored object. */
export function requestValue(run: Run, binding: BindingRecord, ofStored = false): Leaf {
  const operations = operationsOf(binding.event);
  const shape = shapeOfSubject(binding);
  const objectAt = (place: Expr, guard = TRUE): Value => ({ type: "object", place, guard, shape });
  const subject = ofStored ? root("oldObject") : subjectOf(binding);
  const isUpdate =
    operations.length > 1 && !ofStored
      ? isOperation("UPDATE")
      : literal(!["CREATE", "CONNECT"].includes(binding.event));
  const oldObject = choose(isUpdate, objectAt(root("oldObject"), isUpdate), NULL);

  const converted = text(run.unknown("the group or the version of Request.resource", "Use Request.kind."));
  const request: Record<string, Value> = {
    ...Object.fromEntries(
      Object.entries(REQUEST_FIELDS).map(([key, type]) => [
        key,
        valueAt(select(root("request"), key), shapeNamed(type)),
      ]),
    ),
    ...(ofStored && { dryRun: constant(true) }),
    resource: record({
      group: converted,
      version: converted,
      resource: text(read(select(root("request"), "resource", "resource"), literal(""))),
    }),
    // Without `dyn`, CEL's types for the request would not allow a test for null.
    userInfo: valueAt(select(call("dyn", root("request")), "userInfo"), shapeNamed("user")),
    uid: text(run.unknown("the uid of the request", "Use it only in a log line.")),
    operation:
      operations.length > 1
        ? choose(isUpdate, constant("UPDATE"), constant("CREATE"))
        : constant(operations[0]),
    object: binding.event === "DELETE" && !ofStored ? NULL : objectAt(subject),
    oldObject,
  };
  const hasEntry = (field: string): Value =>
    native(([key = UNDEFINED]) => boolean(has(select(subject, "metadata", field, textOf(run, key)))));
  return opaque("the request's %s", "Keep this check in a rule of its own.", {
    Raw: objectAt(subject),
    OldResource: oldObject,
    Request: opaque("Request.%s", "Name a field of the request.", request),
    IsDryRun: request.dryRun!,
    PermitSideEffects: choose(truthy(request.dryRun!), constant(false), constant(true)),
    HasLabel: hasEntry("labels"),
    HasAnnotation: hasEntry("annotations"),
    Approve: native(([warnings = UNDEFINED]) => record({ allowed: constant(true), warnings })),
    Deny: native(([statusMessage = UNDEFINED]) => record({ allowed: constant(false), statusMessage })),
  });
}
