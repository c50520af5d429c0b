import type { WatchEvent } from "./watch-events.js";
import { isApiError } from "./api-error.js";
import type { ClusterClient, ListPage } from "./client.js";
import type { ClusterObject, KindReference, ListScope, Resource, Transfer } from "./resource.js";

// The list-and-watch protocol as a state machine. It keeps no objects, logs nothing and never waits
// between attempts; `Informer` does those.
//
//   discovering → listing → opening ⇄ watching
//                    ↑         ↑         ↓
//                    └───── checking ←───┘
//
// Why `checking`: a restore of etcd starts another history that uses the same resourceVersions again, and
// the API server resumes a watch in it without complaint. Only a server that was up all along rules that
// out, and it shows this by ending each watch at the time that we asked for. After any other end, we list
// the kind as it was at the version that we had reached. In an unbroken history that list equals what we
// hold. Either way the watch then resumes from that version, so no event is skipped.

/** A watch that ends sooner than this with no event is a fault, and must not be reopened in a tight loop. */
export const SHORTEST_HEALTHY_WATCH_MS = 500;
/** No API server stops and starts again within this time. */
const LONGEST_SAFE_GAP_MS = 2000;
/** Bounds the lists that a bad network causes. A check that is put off follows the next watch. */
const CHECK_SPACING_MS = 20_000;
/** How far from its due time the server's end of a watch may arrive, and how late behind a backlog of events. */
const END_TOLERANCE_MS = { early: 50, late: 500, backlog: 5000 };

/** What to watch, and through which client. */
export interface WatchSource {
  client: Pick<ClusterClient, "discover" | "listPages" | "watch">;
  kind: KindReference;
  scope: ListScope & Transfer;
  signal: AbortSignal;
  silenceLimitMs: number;
  relistIntervalMs: number;
}

/** What outlasts a state. Times are those of `performance.now()`. */
interface Progress {
  /** The version up to which all has been reported. An aggregated API server may give none. */
  version: string | undefined;
  /** When the server last showed that its history is the one that we follow. */
  provenAt: number;
  listedAt: number;
  checkedAt: number;
}

interface Target {
  resource: Resource;
  scope: ListScope & Transfer;
}

type Discovering = { phase: "discovering"; progress: Progress };
type Listing<T> = {
  phase: "listing" | "checking";
  progress: Progress;
  target: Target;
  /** Set from the first page on. */
  list?: { pages: AsyncIterator<ListPage<T>>; version: string | undefined };
};
type Opening = { phase: "opening"; progress: Progress; target: Target };
type Watching<T> = {
  phase: "watching";
  progress: Progress;
  target: Target;
  stream: {
    batches: AsyncIterator<WatchEvent<T>[]>;
    /** The server's timer began between the request and the answer, so its end is due between these. */
    due: { from: number; to: number };
    openedAt: number;
    /** Whether it opened so soon after the last proof that no restore fits in between. */
    isContinuous: boolean;
    lastEventAt?: number;
  };
};
export type WatchState<T> = Discovering | Listing<T> | Opening | Watching<T>;

/** What a step did. */
export type WatchReport<T> =
  | { type: "discovered"; resource: Resource }
  | { type: "page"; objects: T[]; isFirst: boolean; version: string | undefined }
  /** The pages since the first are the whole kind. */
  | { type: "listed" }
  /** The server cannot list at the version reached, so a plain list follows. */
  | { type: "unchecked" }
  | { type: "opened" }
  | { type: "events"; events: WatchEvent<T>[] }
  | { type: "ended"; isOnTime: boolean }
  /** The kind has no watch verb. The next step lists again, so the caller should wait. */
  | { type: "unwatchable" }
  /** The next step tries again, so the caller should wait. */
  | { type: "failed"; error: unknown };

export type WatchStep<T> = [report: WatchReport<T>, next: WatchState<T>];

export function initialState<T>({ kind: reference, scope }: WatchSource): WatchState<T> {
  const { group = "", version, kind, plural } = reference;
  const progress = { version: undefined, provenAt: -Infinity, listedAt: -Infinity, checkedAt: -Infinity };
  if (!version || !plural) return { phase: "discovering", progress };
  return { phase: "listing", progress, target: { resource: { group, version, kind, plural }, scope } };
}

/** Waits for the one thing that `state` needs from the server. It never rejects. */
export async function step<T extends ClusterObject>(
  source: WatchSource,
  state: WatchState<T>,
): Promise<WatchStep<T>> {
  try {
    switch (state.phase) {
      case "discovering":
        return await discover(source, state);
      case "listing":
      case "checking":
        return await readPage(source, state);
      case "opening":
        return await open(source, state);
      case "watching":
        return await readEvents(source, state);
    }
  } catch (error) {
    return afterFailure(source, state, error);
  }
}

async function discover<T>(source: WatchSource, { progress }: Discovering): Promise<WatchStep<T>> {
  const resource = await source.client.discover(source.kind, { signal: source.signal });
  const scope = resource.namespaced ? source.scope : { ...source.scope, namespace: undefined };
  return [
    { type: "discovered", resource },
    { phase: "listing", progress, target: { resource, scope } },
  ];
}

async function readPage<T extends ClusterObject>(
  { client, signal, silenceLimitMs }: WatchSource,
  state: Listing<T>,
): Promise<WatchStep<T>> {
  const { progress, target, list } = state;
  const isCheck = state.phase === "checking";
  const pages =
    list?.pages ??
    client.listPages<T>(target.resource, {
      ...target.scope,
      signal,
      timeoutMs: silenceLimitMs,
      // The server takes 3 s to refuse a version from the future, and asks for a retry.
      ...(isCheck && { exactVersion: progress.version, retries: 0 }),
    });
  const page = await pages.next();
  if (!page.done) {
    const version = page.value.resourceVersion || undefined;
    return [
      { type: "page", objects: page.value.items, isFirst: !list, version },
      { ...state, list: { pages, version } },
    ];
  }
  const now = performance.now();
  const checkedAt = isCheck ? now : progress.checkedAt;
  const listed = { version: list?.version, provenAt: now, listedAt: now, checkedAt };
  return [{ type: "listed" }, { phase: "opening", progress: listed, target }];
}

async function open<T>(source: WatchSource, { progress, target }: Opening): Promise<WatchStep<T>> {
  const { client, signal, silenceLimitMs, relistIntervalMs } = source;
  const sentAt = performance.now();
  // The server ends a healthy watch before the silence limit, so that reaching the limit proves a fault.
  const lifetimeMs = Math.min(
    silenceLimitMs * (0.5 + Math.random() / 4),
    progress.listedAt + relistIntervalMs - sentAt,
  );
  const timeoutSeconds = Math.max(1, Math.round(lifetimeMs / 1000));
  const batches = await client.watch<T>(target.resource, {
    ...target.scope,
    resourceVersion: progress.version,
    timeoutSeconds,
    timeoutMs: silenceLimitMs,
    signal,
    retries: 0,
  });
  const openedAt = performance.now();
  const due = { from: sentAt + timeoutSeconds * 1000, to: openedAt + timeoutSeconds * 1000 };
  const isContinuous = openedAt - progress.provenAt <= LONGEST_SAFE_GAP_MS;
  return [
    { type: "opened" },
    { phase: "watching", progress, target, stream: { batches, due, openedAt, isContinuous } },
  ];
}

async function readEvents<T extends ClusterObject>(
  source: WatchSource,
  state: Watching<T>,
): Promise<WatchStep<T>> {
  const { progress, target, stream } = state;
  const batch = await stream.batches.next();
  const now = performance.now();
  if (!batch.done) {
    const last = batch.value.at(-1);
    const report = { type: "events", events: batch.value } as const;
    if (!last) return [report, state];
    // A watch from no version begins with the existing objects in any order, so their versions mark no place.
    const version = (progress.version && last.object.metadata?.resourceVersion) || undefined;
    return [
      report,
      { ...state, progress: { ...progress, version }, stream: { ...stream, lastEventAt: now } },
    ];
  }
  if (stream.lastEventAt === undefined && now - stream.openedAt < SHORTEST_HEALTHY_WATCH_MS) {
    throw new Error("The server closed the watch at once.");
  }
  const isOnTime = isDue(stream, now);
  const provenAt = isOnTime && stream.isContinuous ? now : undefined;
  return [{ type: "ended", isOnTime }, afterWatch(source, { progress, target }, provenAt)];
}

function isDue({ due, lastEventAt = -Infinity }: Watching<unknown>["stream"], now: number): boolean {
  const { early, late, backlog } = END_TOLERANCE_MS;
  return now >= due.from - early && now <= Math.min(Math.max(due.to, lastEventAt) + late, due.to + backlog);
}

/** `provenAt` is given if the watch has shown that the history is unbroken. */
function afterWatch<T>(
  { relistIntervalMs }: WatchSource,
  { progress, target }: { progress: Progress; target: Target },
  provenAt?: number,
): WatchState<T> {
  const now = performance.now();
  if (!progress.version || now >= progress.listedAt + relistIntervalMs) {
    return { phase: "listing", progress, target };
  }
  if (provenAt === undefined && now >= progress.checkedAt + CHECK_SPACING_MS) {
    return { phase: "checking", progress, target };
  }
  return { phase: "opening", progress: { ...progress, provenAt: provenAt ?? -Infinity }, target };
}

function afterFailure<T>(source: WatchSource, state: WatchState<T>, error: unknown): WatchStep<T> {
  const failed = { type: "failed", error } as const;
  const { phase, progress } = state;
  if (phase === "discovering" || isApiError(error, 404)) return [failed, { phase: "discovering", progress }];
  const { target } = state;
  const listing = { phase: "listing", progress, target } as const;
  switch (phase) {
    case "listing":
      return [failed, listing];
    case "checking":
      // Servers refuse an expired, future or unsupported version with many codes: 400, 410, 422, 500, 504.
      return isOutage(error) ? [failed, { phase, progress, target }] : [{ type: "unchecked" }, listing];
    case "opening":
      if (isApiError(error, 405)) return [{ type: "unwatchable" }, listing];
      return [failed, isVersionUnknown(error) ? listing : state];
    case "watching":
      return [failed, isVersionUnknown(error) ? listing : afterWatch(source, state)];
  }
}

/** Whether the failure says nothing about the request. An API server that is starting can answer 401 and 403. */
function isOutage(error: unknown): boolean {
  return !isApiError(error) || error.code === undefined || isApiError(error, 401, 403, 429, 502, 503);
}

function isVersionUnknown(error: unknown): boolean {
  if (!isApiError(error)) return false;
  const causes = error.status?.details?.causes ?? [];
  return error.code === 410 || causes.some(({ reason }) => reason === "ResourceVersionTooLarge");
}
