import { isDeepStrictEqual } from "node:util";
import type { Manifest, WebhookConfiguration } from "@pepr/manifests";
import type { JsonObject } from "@pepr/sdk/host";
import jsonPatch from "fast-json-patch";
import { paint, printableLine } from "../terminal/text.js";
import { labelOf } from "./objects.js";
import { abandonedFields } from "./takeover.js";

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
  if (!isDeepStrictEqual(before.data ?? {}, after.data ?? {}))
    lines.push(paint("yellow", "    ~ /data changes (not shown)"));
  for (const path of abandonedFields(before, after)) {
    lines.push(
      paint(
        "red",
        printableLine(`    - ${path} (from the earlier installer: removed, or back to its default)`),
      ),
    );
  }
  return lines.length > 0 ? [paint("yellow", `~ ${labelOf(after)}`), ...lines] : [];
}

/** Without the server's bookkeeping, a Secret's data and the webhooks' credentials. */
function shown(object: Manifest): object {
  const { status, data, ...rest } = object;
  const { managedFields, resourceVersion, generation, ...metadata } = object.metadata as JsonObject;
  const { webhooks } = object as Partial<WebhookConfiguration>;
  const { spec } = structuredClone(object) as {
    spec?: { conversion?: { webhook?: { clientConfig?: object } } };
  };
  delete spec?.conversion?.webhook?.clientConfig;
  return { ...rest, spec, metadata, webhooks: webhooks?.map(({ clientConfig, ...webhook }) => webhook) };
}
