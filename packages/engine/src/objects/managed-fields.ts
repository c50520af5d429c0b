// `metadata.managedFields` is nearly half of a typical review, and almost no callback reads it.
// So it stays text until one does, behind a getter that acts as a field. Only reflection, as in `inspect`, shows it.
import { randomUUID } from "node:crypto";
import type { AdmissionRequest } from "@pepr/sdk";
import { cloneJson } from "@pepr/sdk/host";
import { diff, type PatchOperation } from "../mutation/diff.js";

/** A list of maps with no list inside. Each level of nesting needs a key, so this is never too deep. */
const FIELD = /"managedFields":(\[[^"[\]]*(?:"[^"\\]*(?:\\.[^"\\]*)*"[^"[\]]*){0,490}\])/g;
/** Stands where the list was. No sender can guess it. */
const MARK = randomUUID();
const STATE = Symbol("managedFields");

interface State {
  /** Undefined once the field has been read or written. */
  text: string | undefined;
  value?: unknown;
  isHidden: boolean;
}
type Metadata = { managedFields?: unknown; [STATE]?: State };
type Subject = { metadata?: object } | null | undefined;

const ACCESSOR: PropertyDescriptor & ThisType<Required<Metadata>> = {
  get() {
    const state = this[STATE];
    if (state.text === undefined) return state.value;
    return state.isHidden ? MARK : (this.managedFields = JSON.parse(state.text) as unknown);
  },
  set(value: unknown) {
    Object.assign(this[STATE], { text: undefined, value });
  },
};

/** `JSON.parse` for an AdmissionReview. */
export function parseDeferring(body: string): unknown {
  const texts: string[] = [];
  const shorter = body.replace(
    FIELD,
    (_field, list: string) => `"managedFields":"${MARK}${texts.push(list) - 1}"`,
  );
  const review = JSON.parse(shorter) as { request?: AdmissionRequest } | null;
  let deferred = 0;
  for (const subject of [review?.request?.object, review?.request?.oldObject]) {
    const mark = metadataOf(subject)?.managedFields;
    if (typeof mark !== "string" || !mark.startsWith(MARK)) continue;
    defer(subject, texts[Number(mark.slice(MARK.length))]!);
    deferred++;
  }
  // A field of that name stood somewhere else too.
  return deferred === texts.length ? review : JSON.parse(body);
}

/** Runs a walk over an object so that it leaves its managedFields unread, if they still are. */
export function withoutReadingManagedFields<S extends Subject, T>(subject: S, walk: (subject: S) => T): T {
  const state = unreadState(subject);
  if (!state) return walk(subject);
  state.isHidden = true;
  try {
    return walk(subject);
  } finally {
    state.isHidden = false;
  }
}

/** A deep copy whose managedFields are as unread as the original's. */
export function copyDeferring<T extends Subject>(subject: T): T {
  const copy = withoutReadingManagedFields(subject, cloneJson);
  const text = unreadState(subject)?.text;
  if (text) defer(copy, text);
  return copy;
}

export function diffDeferring(before: Subject, after: Subject): PatchOperation[] {
  if (unreadState(before)?.text !== unreadState(after)?.text) return diff(before, after);
  const patch = withoutReadingManagedFields(before, () =>
    withoutReadingManagedFields(after, () => diff(before, after)),
  );
  // A callback has put the metadata in a second place.
  return patch.some(operation => "value" in operation && operation.value === MARK)
    ? diff(before, after)
    : patch;
}

function metadataOf(subject: Subject): Metadata | undefined {
  return subject?.metadata;
}

function unreadState(subject: Subject): State | undefined {
  const state = metadataOf(subject)?.[STATE];
  return state?.text === undefined ? undefined : state;
}

function defer(subject: Subject, text: string): void {
  const state: State = { text, value: undefined, isHidden: false };
  Object.defineProperty(subject!.metadata, STATE, { value: state });
  Object.defineProperty(subject!.metadata, "managedFields", ACCESSOR);
}
