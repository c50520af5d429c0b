import {
  failureFields,
  failureMessage,
  fieldsOf,
  isApiError,
  type ClusterObject,
  type Informer,
} from "@pepr/runtime";
import { Log } from "@pepr/sdk";
import { groupKind } from "@pepr/sdk/host";
import type { Subscriber } from "../actions/subscriber.js";
import type { Writer } from "../context/writer.js";
import type { KeySources } from "../objects/key-sources.js";
import { follow } from "../objects/follow.js";
import type { View } from "../objects/view.js";
import { Lane, type Job } from "../work/queue.js";
import { retryDelayMs, type LeaderTerm } from "../work/leader-term.js";
import { idOf, ownMark, parseId, type Mark } from "./mark.js";
import { wantedObjects, type Wanted } from "./wanted.js";
import { removeGenerated, writeGenerated } from "./write.js";

/** Changes to generated objects are gathered for this long, which also slows a fight with another controller. */
const DRIFT_DELAY_MS = 250;
const MAX_NAMED_FAILURES = 3;

export interface GenerateRule {
  subscriber: Subscriber;
  keySources: KeySources;
}

/** What all of a module's generators share. */
export interface Generation {
  writer: Writer;
  /** One for each generated kind, on the module's label. */
  informers: Informer[];
  isAbandoned: (mark: Mark) => boolean;
}

interface Found {
  informer: Informer;
  object: ClusterObject;
  mark: Mark;
}

/** What is known about one source. The maps are by the id of a generated object. */
interface SourceState {
  found: Map<string, Found>;
  written: Map<string, { digest: string; uid?: string; version?: string }>;
  failures: number;
  isQueued: boolean;
  isDriftCheckDue: boolean;
  cancelRetry?: () => void;
}

/** One pass over all rules for a source. */
interface Pass {
  id: string;
  state: SourceState;
  wanted: Set<string>;
  /**
   * The kinds of the rules that have not said what they want. All objects of those kinds stay, whichever rule last
   * returned them, since an upgrade can move an object to another rule, or a key to another callback.
   */
  undecided: Set<string>;
  /** The rules that have, each with the version of the source that it was given. */
  decided: { view: View; version: string | undefined }[];
  /** The rules that the source does not match. */
  unmatched: Subscriber[];
  mustRetry: boolean;
}

/**
 * Runs all of a module's Generate bindings for one kind of source. They run together, so that an object can pass
 * from one binding to another, as when one is renamed, without being removed in between.
 */
export class Generator {
  readonly #term: LeaderTerm;
  readonly #rules: GenerateRule[];
  readonly #generation: Generation;
  readonly #kind: { group: string; kind: string };
  readonly #lane: Lane;
  readonly #states = new Map<string, SourceState>();
  readonly #running = new Set<string>();

  constructor(term: LeaderTerm, rules: GenerateRule[], generation: Generation) {
    this.#term = term;
    this.#rules = rules;
    this.#generation = generation;
    this.#kind = rules[0]!.subscriber.record.kind;
    this.#lane = new Lane(rules[0]!.subscriber.id, undefined, (job: Job & { id: string }) =>
      this.#run(job.id),
    );
  }

  /** Call it once the sources are listed. Until then, a missing one would look deleted. */
  start(): void {
    const { ended } = this.#term;
    const refresh = (source: ClusterObject): void => this.#enqueue(idOf(this.#kind, source));
    for (const informer of this.#generation.informers) {
      follow(informer, ended, ({ type, object, previous }) => {
        if (previous) this.#note(informer, previous, false);
        if (type !== "DELETED") this.#note(informer, object, true);
      });
    }
    for (const { subscriber, keySources } of this.#rules) {
      const { view } = subscriber;
      view.followNamespaces(ended, (_phase, source) => refresh(source));
      follow(view.informer, ended, ({ object, previous }) => {
        if (view.matches(object) || (previous && view.matches(previous))) refresh(object);
      });
      keySources.start(ended, refresh);
    }
  }

  /** For when something that any callback can read has changed. */
  refreshAll(): void {
    for (const { view } of this.#rules.map(rule => rule.subscriber))
      for (const source of view.informer.list())
        if (view.matches(source)) this.#enqueue(idOf(this.#kind, source));
  }

  #stateOf(id: string): SourceState {
    if (!this.#states.has(id))
      this.#states.set(id, {
        found: new Map(),
        written: new Map(),
        failures: 0,
        isQueued: false,
        isDriftCheckDue: false,
      });
    return this.#states.get(id)!;
  }

  #note(informer: Informer, object: ClusterObject, exists: boolean): void {
    const mark = ownMark(this.#generation.writer.name, idOf(informer.resource!, object), object);
    if (!mark || parseId(mark.source).kind !== groupKind(this.#kind)) return;
    const state = this.#stateOf(mark.source);
    if (exists) state.found.set(mark.object, { informer, object, mark });
    else state.found.delete(mark.object);
    if (state.isDriftCheckDue) return;
    state.isDriftCheckDue = true;
    this.#term.after(DRIFT_DELAY_MS, () => {
      state.isDriftCheckDue = false;
      if (isAsWritten(state)) this.#forgetIfEmpty(mark.source, state);
      else this.#enqueue(mark.source);
    });
  }

  #forgetIfEmpty(id: string, state: SourceState): void {
    const isBusy = state.isQueued || state.isDriftCheckDue || state.failures > 0 || this.#running.has(id);
    if (!isBusy && state.found.size + state.written.size === 0) this.#states.delete(id);
  }

  #enqueue(id: string): void {
    const state = this.#stateOf(id);
    if (state.isQueued) return;
    state.isQueued = true;
    this.#term.queue.add({ lane: this.#lane, key: `generate ${id}`, queuedAt: performance.now(), id });
  }

  async #run(id: string): Promise<void> {
    const state = this.#stateOf(id);
    state.isQueued = false;
    state.cancelRetry?.();
    this.#running.add(id);
    const pass: Pass = {
      id,
      state,
      wanted: new Set(),
      undecided: new Set(),
      decided: [],
      unmatched: [],
      mustRetry: false,
    };
    for (const rule of this.#rules) await this.#call(rule, pass);
    await this.#prune(pass).catch((error: unknown) => {
      pass.mustRetry = true;
      if (isApiError(error, 409)) return;
      const fields = { binding: this.#rules[0]!.subscriber.label, source: id, ...failureFields(error) };
      Log.error(fields, "Cannot remove a generated object; retrying");
    });
    this.#running.delete(id);
    state.failures = pass.mustRetry ? state.failures + 1 : 0;
    if (pass.mustRetry)
      state.cancelRetry = this.#term.after(retryDelayMs(state.failures), () => this.#enqueue(id));
    this.#forgetIfEmpty(id, state);
  }

  async #call({ subscriber, keySources }: GenerateRule, pass: Pass): Promise<void> {
    const { record, view } = subscriber;
    const source = view.find(parseId(pass.id));
    if (!source) return void pass.unmatched.push(subscriber);
    let hasDecided = false;
    const onResult = async (result: unknown, signal: AbortSignal): Promise<void> => {
      // A callback that was told to stop may have returned only a part.
      if (signal.aborted) return;
      const wanted = await wantedObjects(this.#generation.writer, record, source, result);
      hasDecided = true;
      await this.#writeAll(wanted, pass);
    };
    if (!this.#term.mayRun()) pass.mustRetry = true;
    // Nothing can be created in a terminating namespace, and a cleanup may still need what exists.
    else if (!source.metadata?.deletionTimestamp) {
      keySources.track(source);
      const call = { callee: subscriber, object: source, attempt: pass.state.failures + 1, onResult };
      await this.#term.calls.run(call, outcome => {
        if (outcome.failed ? !outcome.isTerminal : outcome.wasAborted) pass.mustRetry = true;
      });
    }
    if (hasDecided) pass.decided.push({ view, version: source.metadata?.resourceVersion });
    else for (const kind of record.generates ?? []) pass.undecided.add(groupKind(kind));
  }

  /** One object that cannot be written does not hold up the others. */
  async #writeAll(all: Wanted[], pass: Pass): Promise<void> {
    const failures: unknown[] = [];
    for (const wanted of all) {
      const { object: id } = wanted.mark;
      if (pass.wanted.has(id))
        failures.push(new Error(`${id} is already returned by another Generate. Return it only once.`));
      else await this.#write(wanted, pass).catch((error: unknown) => failures.push(error));
    }
    if (failures.length === 1) throw failures[0];
    const named = failures.slice(0, MAX_NAMED_FAILURES).map(failureMessage).join("; ");
    if (failures.length > 1) throw new Error(`${failures.length} objects were not written: ${named}`);
  }

  async #write(wanted: Wanted, pass: Pass): Promise<void> {
    const { writer, isAbandoned } = this.#generation;
    const { found, written } = pass.state;
    const { digest, mark } = wanted;
    pass.wanted.add(mark.object);
    const cached = found.get(mark.object)?.object;
    const last = written.get(mark.object);
    if (last?.digest === digest && cached && last.version === cached.metadata?.resourceVersion) return;
    if (!this.#term.mayRun()) return void (pass.mustRetry = true);
    const { metadata } = await writeGenerated(writer, wanted, { cached, writtenUid: last?.uid, isAbandoned });
    written.set(mark.object, { digest, uid: metadata?.uid, version: metadata?.resourceVersion });
  }

  async #prune(pass: Pass): Promise<void> {
    const { state, wanted, undecided } = pass;
    const stays = (id: string): boolean => wanted.has(id) || undecided.has(parseId(id).kind);
    for (const id of state.written.keys())
      if (!(state.found.has(id) ? stays(id) : wanted.has(id))) state.written.delete(id);
    const surplus = [...state.found.values()].filter(
      ({ mark, object }) => !stays(mark.object) && !object.metadata?.deletionTimestamp,
    );
    if (surplus.length === 0) return;
    if (await this.#isCacheBehind(pass)) return void (pass.mustRetry = true);
    const failures: unknown[] = [];
    for (const { informer, object } of surplus) {
      if (!this.#term.mayRun()) return void (pass.mustRetry = true);
      await removeGenerated(this.#generation.writer, informer.resource!, object).then(
        () => Log.info({ ...fieldsOf(object), source: pass.id }, "Removed a generated object"),
        (error: unknown) => failures.push(error),
      );
    }
    if (failures.length > 0) throw failures[0];
  }

  /** The watch on the sources can be behind the one on their objects, as in a new leader or after a restore of etcd. */
  async #isCacheBehind({ id, decided, unmatched }: Pass): Promise<boolean> {
    const read = ({ informer }: View): Promise<ClusterObject | undefined> =>
      this.#generation.writer.cluster.find(informer.resource!, parseId(id));
    for (const { view } of unmatched) {
      const source = await read(view);
      if (source && view.matches(source)) return true;
    }
    for (const { view, version } of decided) {
      const source = await read(view);
      if (source && source.metadata?.resourceVersion !== version) return true;
    }
    return false;
  }
}

/** Whether the changes that were seen are all this process's own. */
function isAsWritten({ found, written }: SourceState): boolean {
  return (
    found.size === written.size &&
    [...found].every(
      ([id, { object }]) => written.has(id) && written.get(id)!.version === object.metadata?.resourceVersion,
    )
  );
}
