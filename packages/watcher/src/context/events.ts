import { createHash } from "node:crypto";
import { hostname } from "node:os";
import { failureFields, fieldsOf, type ClusterClient, type ClusterObject } from "@pepr/runtime";
import { Log } from "@pepr/sdk";
import { EVENT_KIND } from "@pepr/sdk/host";

/** The wait between two writes of one Event doubles from the first of these to the second. */
const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 300_000;
/** An object can get this many different Events at once, as with client-go, and then one for each interval. */
const BURST = 25;
const REFILL_MS = 60_000;
const MAX_REMEMBERED = 4096;
/** The limits of the Events API. */
const MAX_REASON_LENGTH = 128;
const MAX_MESSAGE_LENGTH = 1024;

export interface EventRecord {
  type: "Normal" | "Warning";
  reason: string;
  message: string;
}

/** All occurrences of one Event. */
interface Series extends EventRecord {
  name: string;
  subject: { apiVersion?: string; kind?: string; name?: string; namespace?: string; uid?: string };
  unwritten: number;
  waitMs: number;
  /** A write is under way, or the wait after one is. */
  isResting: boolean;
}

interface Allowance {
  left: number;
  at: number;
  hasWarned: boolean;
}

export function checkEventRecord({ type, reason, message }: EventRecord): void {
  if (type !== "Normal" && type !== "Warning")
    throw new TypeError(`event takes the type "Normal" or "Warning", not ${JSON.stringify(type)}.`);
  if (
    typeof reason !== "string" ||
    !reason ||
    reason.length > MAX_REASON_LENGTH ||
    typeof message !== "string"
  )
    throw new TypeError('event takes a type, a short reason such as "Scaled", and a message.');
}

/** Writes Events in the background. One that cannot be written is logged, and fails no call. */
export class EventRecorder {
  readonly #cluster: ClusterClient;
  readonly #component: string;
  readonly #series = new Map<string, Series>();
  readonly #allowances = new Map<string, Allowance>();

  constructor(cluster: ClusterClient, component: string) {
    this.#cluster = cluster;
    this.#component = component;
  }

  record(object: ClusterObject, { type, reason, message: whole }: EventRecord): void {
    const { name = "", namespace, uid } = object.metadata ?? {};
    const message = whole.slice(0, MAX_MESSAGE_LENGTH);
    // The name follows from the content, so that the next leader goes on counting in the same Event.
    const key = createHash("sha256")
      .update(JSON.stringify([this.#component, uid ?? name, type, reason, message]))
      .digest("hex")
      .slice(0, 16);
    if (!this.#series.has(key) && !this.#allows(object)) return;
    const subject = { apiVersion: object.apiVersion, kind: object.kind, name, namespace, uid };
    const fresh = { type, reason, message, subject, unwritten: 0, waitMs: FIRST_WAIT_MS, isResting: false };
    const series = recall(this.#series, key, { ...fresh, name: `${name.slice(0, 200)}.${key}` });
    series.unwritten++;
    if (!series.isResting) void this.#flush(series);
  }

  #allows(object: ClusterObject): boolean {
    const now = performance.now();
    const key = object.metadata?.uid ?? `${object.metadata?.namespace}/${object.metadata?.name}`;
    const allowance = recall(this.#allowances, key, { left: BURST, at: now, hasWarned: false });
    allowance.left = Math.min(BURST, allowance.left + (now - allowance.at) / REFILL_MS);
    allowance.at = now;
    const isAllowed = allowance.left >= 1;
    if (isAllowed) allowance.left--;
    else if (!allowance.hasWarned) Log.warn(fieldsOf(object), "Too many different Events; dropping some");
    allowance.hasWarned = !isAllowed;
    return isAllowed;
  }

  async #flush(series: Series): Promise<void> {
    series.isResting = true;
    const added = series.unwritten;
    series.unwritten = 0;
    try {
      await this.#write(series, added);
    } catch (failure) {
      const { error, fix } = failureFields(failure);
      const { kind, namespace, name } = series.subject;
      Log.warn({ kind, namespace, name, reason: series.reason, error, fix }, "Cannot record an Event");
    }
    const resume = (): void => {
      series.isResting = false;
      if (series.unwritten > 0) void this.#flush(series);
    };
    setTimeout(resume, series.waitMs).unref();
    series.waitMs = Math.min(series.waitMs * 2, LONGEST_WAIT_MS);
  }

  async #write({ name, subject, type, reason, message }: Series, added: number): Promise<void> {
    // The API server keeps Events about cluster-scoped objects in `default`.
    const metadata = { name, namespace: subject.namespace ?? "default" };
    const now = new Date(this.#cluster.clock.now()).toISOString();
    const options = { fieldManager: this.#component };
    const stored = await this.#cluster.find<{ count?: number }>(EVENT_KIND, metadata);
    const counted = { count: (stored?.count ?? 0) + added, lastTimestamp: now };
    if (stored) return void (await this.#cluster.mergePatch(EVENT_KIND, metadata, counted, options));
    const event = {
      metadata,
      involvedObject: subject,
      type,
      reason,
      message,
      firstTimestamp: now,
      ...counted,
      source: { component: this.#component },
      reportingComponent: this.#component,
      reportingInstance: hostname(),
    };
    await this.#cluster.create(EVENT_KIND, event, options);
  }
}

/** The entry for a key. The one that was used least recently makes room for it. */
function recall<T>(entries: Map<string, T>, key: string, otherwise: T): T {
  const entry = entries.get(key) ?? otherwise;
  entries.delete(key);
  entries.set(key, entry);
  if (entries.size > MAX_REMEMBERED) entries.delete(entries.keys().next().value!);
  return entry;
}
