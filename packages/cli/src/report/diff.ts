import { isDeepStrictEqual } from "node:util";
import { isJsonObject, type JsonObject } from "@pepr/sdk/host";
import { dump } from "js-yaml";

/** What changed between two objects, as YAML lines that start with `+`, `-`, or a space for the path to a change. */
export function diffLines(before: JsonObject, after: JsonObject, indent = ""): string[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].flatMap(key => {
    const [old, next] = [before, after].map(side => (Object.hasOwn(side, key) ? side[key] : undefined));
    if (isDeepStrictEqual(old, next)) return [];
    const heading = `  ${indent}${key}:`;
    if (isJsonObject(old) && isJsonObject(next)) return [heading, ...diffLines(old, next, `${indent}  `)];
    if (Array.isArray(old) && Array.isArray(next)) return [heading, ...diffLists(old, next, `${indent}  `)];
    return [
      ...(old === undefined ? [] : marked("-", { [key]: old }, indent)),
      ...(next === undefined ? [] : marked("+", { [key]: next }, indent)),
    ];
  });
}

/** Pairs items by name or by value, so that an inserted sidecar does not show as a change to every container. */
function diffLists(before: unknown[], after: unknown[], indent: string): string[] {
  const identify = (item: unknown): string => JSON.stringify(nameOf(item) ?? [item]);
  const remaining = new Map<string, number>();
  for (const id of after.map(identify)) remaining.set(id, (remaining.get(id) ?? 0) + 1);

  const lines: string[][] = [];
  let position = 0;
  const addWhile = (isNew: (id: string) => boolean): void => {
    for (; position < after.length && isNew(identify(after[position])); position++) {
      remaining.set(identify(after[position]), remaining.get(identify(after[position]))! - 1);
      lines.push(marked("+", [after[position]], indent));
    }
  };
  for (const old of before) {
    const id = identify(old);
    if (!remaining.get(id)) {
      lines.push(marked("-", [old], indent));
      continue;
    }
    addWhile(other => other !== id);
    remaining.set(id, remaining.get(id)! - 1);
    const next = after[position++];
    if (isDeepStrictEqual(old, next)) continue;
    lines.push(
      [`  ${indent}- name: ${nameOf(old)}`],
      diffLines(old as JsonObject, next as JsonObject, `${indent}  `),
    );
  }
  addWhile(() => true);
  return lines.flat();
}

function nameOf(item: unknown): string | undefined {
  return isJsonObject(item) && typeof item.name === "string" ? item.name : undefined;
}

function marked(sign: "+" | "-", value: object, indent: string): string[] {
  const lines = dump(value, { lineWidth: -1, noRefs: true }).trimEnd().split("\n");
  return lines.map(line => `${sign} ${indent}${line}`);
}
