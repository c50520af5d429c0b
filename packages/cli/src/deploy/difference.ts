import type { Manifest } from "@pepr/manifests";
import jsonPatch from "fast-json-patch";
import { paint, printableLine } from "../terminal/text.js";
import { labelOf } from "./objects.js";

const BOOKKEEPING = ["managedFields", "resourceVersion", "generation", "status", "caBundle"];

/** Lines for what an apply would change. With no `after` the object is deleted, with no `before` created. */
export function describeChange(before: Manifest | undefined, after: Manifest | undefined): string[] {
  if (!before) return [paint("green", `+ ${labelOf(after!)}`)];
  if (!after) return [paint("red", `- ${labelOf(before)}`)];
  const [old, next] = [shown(before), shown(after)];
  const lines = jsonPatch.compare(old, next).flatMap(change => {
    const line = (sign: string, from: object): string =>
      printableLine(
        `    ${sign} ${change.path}: ${JSON.stringify(jsonPatch.getValueByPointer(from, change.path))}`,
      );
    return [
      ...(change.op === "add" ? [] : [paint("red", line("-", old))]),
      ...(change.op === "remove" ? [] : [paint("green", line("+", next))]),
    ];
  });
  return lines.length > 0 ? [paint("yellow", `~ ${labelOf(after)}`), ...lines] : [];
}

/** Without a Secret's data and the webhooks' secret path. */
function shown(object: Manifest): object {
  const json = JSON.stringify(object, function (this: object, key: string, value: unknown) {
    const isSecret = (key === "data" && object.kind === "Secret") || (key === "path" && "namespace" in this);
    return isSecret || BOOKKEEPING.includes(key) ? undefined : value;
  });
  return JSON.parse(json) as object;
}
