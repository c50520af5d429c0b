import type { ClusterObject, Informer, ObjectAddress, ObjectChange } from "@pepr/runtime";
import {
  asksForNamespaceLabels,
  compileObjectMatcher,
  isNamespaceKind,
  type FilterRecord,
  type LiveBinding,
  type ObjectMatcher,
} from "@pepr/sdk/host";
import { follow } from "./follow.js";

export type Phase = ObjectChange<ClusterObject>["type"];
export type ViewListener = (phase: Phase, object: ClusterObject, previous?: ClusterObject) => void;

const NO_FILTERS: FilterRecord = {
  namespaces: [],
  namespacePatterns: [],
  namespaceLabels: {},
  labels: {},
  annotations: {},
  deletionTimestamp: false,
};

/**
 * A shared informer as one binding sees it. Labels act as they do in a watch's selector: an object
 * that gains them is added, and one that loses them is deleted. Other filters only hide events.
 */
export class View {
  readonly informer: Informer;
  readonly #namespaces: Informer | undefined;
  readonly #namespaceLabels = new Map<string, Record<string, string> | undefined>();
  readonly #selector: ObjectMatcher;
  readonly #filter: ObjectMatcher;
  readonly #place: ObjectMatcher;

  /** `namespaces` is needed where `needsNamespaces` holds. */
  constructor(live: LiveBinding, ignoredNamespaces: string[], informer: Informer, namespaces?: Informer) {
    const { record, capability } = live;
    const { labels, namespaceLabels, annotations, deletionTimestamp, ...place } = record.filters;
    const compile = (filters: Partial<FilterRecord>, isScoped: boolean): ObjectMatcher =>
      compileObjectMatcher(
        { ...record, filters: { ...NO_FILTERS, ...filters } },
        {
          capabilityNamespaces: isScoped ? capability.namespaces : [],
          ignoredNamespaces: isScoped ? ignoredNamespaces : [],
          labelsOfNamespace: name => this.#namespaceLabels.get(name),
        },
      );
    this.informer = informer;
    this.#namespaces = namespaces;
    this.#selector = compile({ labels, namespaceLabels }, false);
    this.#filter = compile({ ...place, annotations, deletionTimestamp }, true);
    this.#place = compile(place, true);
  }

  static needsNamespaces({ record }: LiveBinding): boolean {
    return asksForNamespaceLabels(record) && !isNamespaceKind(record.kind);
  }

  /** Until this resolves, a namespace label filter could give a wrong answer. */
  async loaded(): Promise<void> {
    await this.#namespaces?.synced;
  }

  matches(object: ClusterObject): boolean {
    return holds(this.#selector, object) && holds(this.#filter, object);
  }

  /** Whether the filters on name and namespace hold, which no edit can change. */
  couldMatch(object: ClusterObject): boolean {
    return holds(this.#place, object);
  }

  /** The newest state of an object, if it exists and matches. */
  find(address: ObjectAddress): ClusterObject | undefined {
    const object = this.informer.get(address);
    return object && this.matches(object) ? object : undefined;
  }

  /** Replays what matches as `ADDED`, then reports changes until `signal` aborts. */
  subscribe(listener: ViewListener, signal: AbortSignal): void {
    const tell: ViewListener = (phase, object, previous) => {
      if (holds(this.#filter, object)) listener(phase, object, previous);
    };
    this.followNamespaces(signal, tell);
    follow(this.informer, signal, ({ type, object, previous }) => {
      const wasSelected = previous !== undefined && holds(this.#selector, previous);
      const isSelected = holds(this.#selector, object);
      if (wasSelected && isSelected) tell(type, object, previous);
      else if (wasSelected) tell("DELETED", previous);
      else if (isSelected && type !== "DELETED") tell("ADDED", object);
    });
  }

  /** Keeps namespace labels current. `tell` hears of the objects that enter or leave with their namespace. */
  followNamespaces(signal: AbortSignal, tell?: ViewListener): void {
    if (!this.#namespaces) return;
    let isReplay = true;
    follow(this.#namespaces, signal, ({ type, object: { metadata } }) => {
      const namespace = metadata!.name!;
      const selected = (): ClusterObject[] =>
        isReplay || !tell
          ? []
          : this.informer.list().filter(o => o.metadata?.namespace === namespace && holds(this.#selector, o));
      const before = selected();
      if (type === "DELETED") this.#namespaceLabels.delete(namespace);
      else this.#namespaceLabels.set(namespace, metadata?.labels);
      const after = selected();
      if (before.length === 0) for (const object of after) tell?.("ADDED", object);
      if (after.length === 0) for (const object of before) tell?.("DELETED", object);
    });
    isReplay = false;
  }
}

function holds(matcher: ObjectMatcher, object: ClusterObject): boolean {
  return matcher(object as Parameters<ObjectMatcher>[0]) === undefined;
}
