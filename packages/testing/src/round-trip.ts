import { resolve } from "node:path";
import { readBuiltModule } from "@pepr/runtime";
import type { CapabilityExport } from "@pepr/sdk";
import { cloneJson, Converter, isJsonObject, typeOf, type CrdRecord } from "@pepr/sdk/host";
import { identified, type Identifiable, type KubeObject } from "./object.js";
import { decodeCustom } from "./offline/api-server/custom-resources.js";

export interface RoundTripOptions {
  /** The folder that `pepr build` wrote, whose CRDs say which fields each version keeps. Default: `dist`. */
  directory?: string;
}

/**
 * Converts each object to every other version and back, with the pruning and the defaults of an API server.
 * Throws, naming each field that does not come back as it was.
 * @example checkRoundTrip(operator, [oldWebApp, newWebApp]);
 */
export function checkRoundTrip(
  capabilities: CapabilityExport | readonly CapabilityExport[],
  objects: readonly Identifiable[],
  { directory = "dist" }: RoundTripOptions = {},
): void {
  if (objects.length === 0) throw new Error("checkRoundTrip needs at least one object.");
  const converter = new Converter([capabilities].flat());
  const { crds = [] } = readBuiltModule(resolve(directory)).registry;
  const faults = objects.flatMap(given => {
    const object = JSON.parse(JSON.stringify(identified(given))) as KubeObject;
    const { version } = typeOf(object);
    const subject = `${object.kind} ${object.metadata?.name ?? "with no name"}`;
    const others = converter.versionsFor(object);
    if (others.length === 0) throw new Error(`No Convert takes ${subject}, which is ${object.apiVersion}.`);
    const stored = (one: KubeObject): KubeObject =>
      decodeCustom(one, schemaOf(one, crds), { unknown: [], errors: [] });
    const original = stored(object);
    return others.flatMap(other => {
      const there = stored(converter.convert(cloneJson(original), other));
      const back = stored(converter.convert(there, version));
      return differences(original, back, "").map(
        difference => `${subject}, from ${version} to ${other} and back: ${difference}`,
      );
    });
  });
  if (faults.length > 0) throw new Error(`A round trip changes objects:\n${faults.join("\n")}`);
}

function schemaOf(object: KubeObject, crds: CrdRecord[]): object {
  const { group, version, kind } = typeOf(object);
  const crd = crds.find(({ spec }) => spec.group === group && spec.names.kind === kind);
  const schema = crd?.spec.versions.find(({ name }) => name === version)?.schema?.openAPIV3Schema;
  if (schema) return schema;
  throw new Error(`The built module has no CRD for ${kind} ${version}. Run \`pepr build\` again.`);
}

function differences(before: unknown, after: unknown, path: string): string[] {
  // The API server keeps no empty map of labels or annotations.
  const isOptionalMap = path === ".metadata.labels" || path === ".metadata.annotations";
  const [was, is] = isOptionalMap ? [before ?? {}, after ?? {}] : [before, after];
  if (Array.isArray(was) && Array.isArray(is) && was.length === is.length)
    return was.flatMap((item, index) => differences(item, is[index], `${path}[${index}]`));
  if (isJsonObject(was) && isJsonObject(is))
    return Object.keys({ ...was, ...is }).flatMap(key => differences(was[key], is[key], `${path}.${key}`));
  if (was === is) return [];
  const [field, wasText, isText] = [path.slice(1), JSON.stringify(was), JSON.stringify(is)];
  if (is === undefined) return [`${field} is lost. It was ${wasText}.`];
  return [
    was === undefined ? `${field} appears, as ${isText}.` : `${field} was ${wasText}, and is ${isText}.`,
  ];
}
