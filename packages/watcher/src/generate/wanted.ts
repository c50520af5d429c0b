import { createHash } from "node:crypto";
import type { ClusterObject } from "@pepr/runtime";
import { isJsonObject, type BindingRecord } from "@pepr/sdk/host";
import { appliable, homeOf, kindAmong, type Appliable } from "../context/appliable.js";
import type { Writer } from "../context/writer.js";
import { GENERATED_LABEL, idOf, labelValueOf, MARK_ANNOTATION, type Mark } from "./mark.js";

/** An object that a `Generate` callback has returned, with its mark. */
export interface Wanted extends Appliable {
  mark: Mark;
  digest: string;
}

/** Checks all that a callback has returned, before any of it is written. */
export async function wantedObjects(
  writer: Writer,
  rule: BindingRecord,
  source: ClusterObject,
  result: unknown,
): Promise<Wanted[]> {
  // A forgotten `return` must not remove everything.
  if (!Array.isArray(result) && !isJsonObject(result))
    throw new TypeError("A Generate callback returns an object or a list of objects. Return [] for none.");
  const kinds = rule.generates ?? [];
  const wanted = new Map<string, Wanted>();
  for (const given of [result].flat() as unknown[]) {
    if (!isJsonObject(given))
      throw new TypeError("A Generate callback returned a list with something other than an object.");
    const kind = kindAmong(kinds, given);
    if (!kind) {
      const names = kinds.map(one => one.kind).join(", ");
      const what =
        typeof given.kind === "string"
          ? `a ${given.kind}. Add that kind to its first argument`
          : "an object with no kind. Give it one";
      throw new TypeError(`Generate makes ${names}, and its callback returned ${what}.`);
    }
    const { resource, object } = await appliable(writer, kind, given, homeOf(source));
    const mark = {
      module: writer.name,
      rule: rule.key,
      source: idOf(rule.kind, source),
      object: idOf(resource, object),
    };
    if (wanted.has(mark.object)) throw new TypeError(`A Generate callback returned ${mark.object} twice.`);
    const { metadata } = object;
    metadata.labels = { ...metadata.labels, [GENERATED_LABEL]: labelValueOf(writer.name) };
    metadata.annotations = { ...metadata.annotations, [MARK_ANNOTATION]: JSON.stringify(mark) };
    const digest = createHash("sha256").update(JSON.stringify(object)).digest("base64");
    wanted.set(mark.object, { resource, object, mark, digest });
  }
  return [...wanted.values()];
}
