// A compiled rule has the values that its callback captured in the build written into it. In a pod they can be
// others, since a module may read its environment. So the compiler reads them through this file, which records
// each read, and a pod repeats the reads before it trusts the result.
import { createHash } from "node:crypto";
import { isMap, isProxy, isRegExp, isSet } from "node:util/types";
import { unwrapped } from "../bindings/wrappers.js";
import { Log } from "../handles/log.js";
import { withSortedKeys } from "../objects/json.js";
import { Quantity } from "../objects/quantity.js";
import * as sdk from "../objects/sdk-namespace.js";
import type { LiveBinding } from "../registry/describe.js";
import type { Premises } from "../registry/records.js";
import { readClosure } from "./closure.js";

type Read = Premises["reads"][number];

/** A value that was read, and its place among the results. */
export interface Reading {
  index: number;
  value: unknown;
  /** What the value is: its `typeof`, or for an object one of the names in `natureOf`. */
  nature: string;
}

/** Reads what one binding's callback has captured. */
export class PremiseReader {
  readonly callback: Reading;
  readonly #reads: Read[] = [];
  readonly #readings = new Map<string, Reading>();
  readonly #hash = createHash("sha256");

  constructor({ binding, record, capability }: LiveBinding) {
    const { action, kind, anyGroup, subresource, event, filters } = record;
    const reach = [action, kind, anyGroup, subresource, event, filters, capability.namespaces];
    this.#hash.update(JSON.stringify(reach, withSortedKeys));
    this.callback = this.#note(binding.validateCallback && unwrapped(binding.validateCallback));
  }

  /** The `contents` of an object are its keys, those of a Set its items, and those of a Map its entries. */
  read(from: Reading, how: Read["how"], name = ""): Reading {
    const key = `${from.index} ${how} ${name}`;
    if (!this.#readings.has(key)) {
      this.#reads.push({ from: from.index, how, name });
      this.#readings.set(key, this.#note(perform(from.value, how, name)));
    }
    return this.#readings.get(key)!;
  }

  get premises(): Premises {
    return { reads: [...this.#reads], digest: this.#hash.copy().digest("hex").slice(0, 32) };
  }

  #note(value: unknown): Reading {
    const nature = natureOf(value);
    this.#hash.update(JSON.stringify([nature, detailOf(value, nature)]));
    return { index: this.#reads.length, value, nature };
  }
}

/** Whether a binding, in this process, is what the build compiled. */
export function holdsHere(live: LiveBinding, { reads, digest }: Premises): boolean {
  const reader = new PremiseReader(live);
  const readings = [reader.callback];
  for (const { from, how, name } of reads) readings.push(reader.read(readings[from]!, how, name));
  return reader.premises.digest === digest;
}

function perform(holder: unknown, how: Read["how"], name: string): unknown {
  if (Object(holder) !== holder) return undefined;
  const object = holder as object;
  if (how === "property") return Reflect.get(object, name);
  if (how === "contents") return isSet(object) || isMap(object) ? [...object] : Object.keys(object);
  return typeof object === "function"
    ? readClosure(object)?.scopes.find(scope => Object.hasOwn(scope, name))?.[name]
    : undefined;
}

function natureOf(value: unknown): string {
  if (value === null) return "null";
  if (Object(value) !== value) return typeof value;
  if (isProxy(value)) return "other";
  const provided = Object.entries(sdk).find(([, own]) => own === value);
  if (provided) return `sdk.${provided[0]}`;
  if (typeof value === "function") return "function";
  if (value instanceof Quantity) return "Quantity";
  if (value === Log || Object.prototype.isPrototypeOf.call(Log, value as object)) return "logger";
  const prototype: unknown = Object.getPrototypeOf(value);
  const plain = [Object, Array, Set, Map, RegExp].find(type => type.prototype === prototype);
  return plain?.name ?? "other";
}

function detailOf(value: unknown, nature: string): unknown {
  if (nature === "function" || nature === "Quantity") return String(value);
  if (isRegExp(value)) return [value.source, value.flags];
  return Object(value) === value ? nature !== "other" && Object.isFrozen(value) : String(value);
}
