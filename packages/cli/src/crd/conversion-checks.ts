import type { ConversionRecord, CrdRecord } from "@pepr/sdk/host";
import { INT_OR_STRING, PRESERVE_UNKNOWN, type Schema } from "./schema.js";

const MOST_NAMED = 12;

function conversionsFor({ spec }: CrdRecord, all: ConversionRecord[]): ConversionRecord[] {
  return all.filter(({ to }) => to.group === spec.group && to.kind === spec.names.kind);
}

/** Why the module could not answer every conversion that the API server will ask of it. */
export function conversionProblems(crds: CrdRecord[], all: ConversionRecord[]): string[] {
  const shipped = crds.flatMap(crd => conversionsFor(crd, all));
  const unshipped = all
    .filter(conversion => !shipped.includes(conversion))
    .map(
      ({ to }) =>
        `Convert needs the module to ship the CRD of ${to.kind}.${to.group}. ` +
        "Call defineKind in api/<version>/, or name the CRD's file in pepr.crds of package.json.",
    );
  return [...new Set([...unshipped, ...crds.flatMap(crd => gapsIn(crd, conversionsFor(crd, all)))])];
}

function gapsIn({ metadata, spec }: CrdRecord, conversions: ConversionRecord[]): string[] {
  if (conversions.length === 0) return [];
  const { kind, plural } = spec.names;
  const versions = spec.versions.map(({ name }) => name);
  const problems: string[] = [];
  /** For each version, those that it can be converted to. */
  const joined = new Map(versions.map(version => [version, new Set([version])]));
  for (const { from, to } of conversions) {
    const unknown = [from, to].find(({ version }) => !joined.has(version));
    if (unknown)
      return [`Convert names ${kind} ${unknown.version}, and its CRD has only ${versions.join(", ")}.`];
    if (to.plural !== plural)
      problems.push(`The class of ${kind} ${to.version} needs the plural "${plural}".`);
    if (joined.get(from.version)!.has(to.version))
      problems.push(`${kind} has two ways between ${from.version} and ${to.version}. Remove a Convert.`);
    const group = new Set([...joined.get(from.version)!, ...joined.get(to.version)!]);
    for (const version of group) joined.set(version, group);
  }
  const stored = spec.versions.find(({ storage }) => storage)?.name ?? versions[0]!;
  const apart = versions.filter(version => !joined.get(stored)!.has(version));
  return [
    ...problems,
    ...apart.map(
      version =>
        `No Convert leads from ${version} to ${stored}, in which ${metadata.name} is stored. Add one.`,
    ),
  ];
}

/** With no conversion the API server only changes `apiVersion`, and drops what the other version lacks. */
export function lostFieldWarnings(crds: CrdRecord[], all: ConversionRecord[]): string[] {
  return crds.flatMap(crd => {
    const { names, versions, conversion } = crd.spec as CrdRecord["spec"] & {
      conversion?: { strategy?: string };
    };
    const stored = versions.find(({ storage }) => storage);
    if (!stored || conversion?.strategy === "Webhook" || conversionsFor(crd, all).length > 0) return [];
    const pairs = versions
      .filter(one => one !== stored)
      .flatMap(
        one =>
          [
            [one, stored],
            [stored, one],
          ] as const,
      );
    const losses = pairs.flatMap(([from, to]) => {
      const lost = lostFields(
        (from.schema?.openAPIV3Schema ?? {}) as Schema,
        (to.schema?.openAPIV3Schema ?? {}) as Schema,
        "",
      );
      const more = lost.length > MOST_NAMED ? `, and ${lost.length - MOST_NAMED} more` : "";
      return lost.length > 0
        ? `\n  from ${from.name} to ${to.name}: ${lost.slice(0, MOST_NAMED).join(", ")}${more}`
        : [];
    });
    if (losses.length === 0) return [];
    return `The versions of ${names.kind} differ and have no conversion, so these fields would be lost:${losses.join("")}\nAdd capability.Convert(Old, New, { up, down }).`;
  });
}

function lostFields(from: Schema, to: Schema, path: string): string[] {
  const [was, is] = [from, to].map(schema => (schema[INT_OR_STRING] ? "integer or string" : schema.type));
  const widens =
    !is || (was === "integer" && is === "number") || (to[INT_OR_STRING] && /integer|string/.test(was ?? ""));
  if (was !== is && !widens) return [`${path.slice(1)} (${was ?? "anything"}, and then ${is})`];
  if (from.items && to.items) return lostFields(from.items, to.items, `${path}[]`);
  const into = (field: Schema, target: Schema | boolean | undefined, step: string): string[] => {
    if (typeof target === "object") return lostFields(field, target, path + step);
    return target || to[PRESERVE_UNKNOWN] || !is ? [] : [(path + step).slice(1)];
  };
  const others =
    typeof from.additionalProperties === "object" ? from.additionalProperties : from[PRESERVE_UNKNOWN] && {};
  return [
    ...Object.entries(from.properties ?? {})
      .filter(([name]) => path || !["apiVersion", "kind", "metadata"].includes(name))
      .flatMap(([name, field]) => into(field, to.properties?.[name] ?? to.additionalProperties, `.${name}`)),
    ...(others && was === "object" ? into(others, to.additionalProperties, ".*") : []),
  ];
}
