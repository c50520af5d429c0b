import type { CapabilityExport } from "../definition.js";
import { cloneJson, isJsonObject } from "../objects/json.js";
import { groupKind, typeOf, type KubeObject } from "../objects/kube-object.js";
import type { ConversionRecord, Registry } from "../registry/records.js";

interface Step {
  version: string;
  /** How errors name the function. */
  label: string;
  run: (object: never) => unknown;
}

/** Takes objects from one version to another, by as many of a module's conversions as that needs. */
export class Converter {
  /** The shortest way to each version, by the kind and the version to start from. */
  readonly #routes = new Map<string, Map<string, Step[]>>();

  constructor(capabilities: readonly Pick<CapabilityExport, "conversions">[]) {
    const steps = new Map<string, Step[]>();
    const add = (start: string, step: Step): unknown => steps.set(start, [...(steps.get(start) ?? []), step]);
    for (const { from, to, up, down } of capabilities.flatMap(({ conversions = [] }) => conversions)) {
      const label = `of Convert(${from.kind} ${from.version}, ${to.version})`;
      add(`${groupKind(from)}/${from.version}`, { version: to.version, label: `up ${label}`, run: up });
      add(`${groupKind(to)}/${to.version}`, { version: from.version, label: `down ${label}`, run: down });
    }
    for (const start of steps.keys()) {
      const [kind, version] = start.split("/") as [string, string];
      const routes = new Map<string, Step[]>([[version, []]]);
      for (const [reached, route] of routes) {
        for (const step of steps.get(`${kind}/${reached}`)!)
          if (!routes.has(step.version)) routes.set(step.version, [...route, step]);
      }
      this.#routes.set(start, routes);
    }
  }

  /** The other versions that an object can be converted to. */
  versionsFor(object: KubeObject): string[] {
    return [...(this.#routesOf(object)?.keys() ?? [])].slice(1);
  }

  /** The functions may change `object`. Throws if there is no way, or if one of them fails. */
  convert(object: KubeObject, version: string): KubeObject {
    const type = typeOf(object);
    const route = type.version === version ? [] : this.#routesOf(object)?.get(version);
    if (!route) throw new Error(`No Convert leads from ${type.kind} ${type.version} to ${version}.`);
    return route.reduce((current, step) => take(step, current, type.group), object);
  }

  #routesOf(object: KubeObject): Map<string, Step[]> | undefined {
    const type = typeOf(object);
    return this.#routes.get(`${groupKind(type)}/${type.version}`);
  }
}

function take({ version, label, run }: Step, object: KubeObject, group: string): KubeObject {
  const { kind, metadata } = { ...object, metadata: cloneJson(object.metadata) };
  let result: unknown;
  try {
    result = run(object as never);
  } catch (cause) {
    throw new Error(`${label} threw: ${cause instanceof Error ? cause.message : String(cause)}`, { cause });
  }
  if (result instanceof Promise) {
    result.catch(() => {});
    throw new Error(
      `${label} returned a promise. A conversion must not wait, since every read waits for it.`,
    );
  }
  if (!isJsonObject(result)) throw new Error(`${label} must return an object, such as { spec }.`);
  const { labels, annotations } = { ...object.metadata, ...(result.metadata as object) };
  const identity = {
    apiVersion: `${group}/${version}`,
    kind,
    metadata: { ...metadata, labels, annotations },
  };
  // The next function must see what the API server would have sent it.
  return JSON.parse(JSON.stringify({ ...object, ...result, ...identity })) as KubeObject;
}

export function conversionsOf({ capabilities }: Pick<Registry, "capabilities">): ConversionRecord[] {
  return capabilities.flatMap(({ conversions = [] }) => conversions);
}

/** The names of the CRDs whose objects a module converts. */
export function convertedCrdNames(registry: Pick<Registry, "capabilities">): string[] {
  return [...new Set(conversionsOf(registry).map(({ to }) => `${to.plural}.${to.group}`))].sort();
}
