import { fieldsOf, METADATA, pause, type Informer, type Informers, type LoadedModule } from "@pepr/runtime";
import { Log } from "@pepr/sdk";
import { groupBy, groupKind } from "@pepr/sdk/host";
import type { Writer } from "../context/writer.js";
import { follow } from "../objects/follow.js";
import type { LeaderTerm } from "../work/leader-term.js";
import { Generator, type GenerateRule, type Generation } from "./generator.js";
import { GENERATED_LABEL, idOf, labelValueOf, ownMark, parseId } from "./mark.js";

const LIST_POLL_MS = 100;
const MAX_WARNINGS = 20;

/** A module's Generate bindings, and the watches on what they have made. */
export class Generators {
  readonly informers: Informer[];
  readonly #bySourceKind: Map<string, GenerateRule[]>;
  readonly #generation: Generation;
  #running: Generator[] = [];

  constructor(rules: GenerateRule[], writer: Writer, informers: Informers, { params }: LoadedModule) {
    this.#bySourceKind = groupBy(rules, ({ subscriber }) => groupKind(subscriber.record.kind));
    const kinds = rules.flatMap(({ subscriber }) => subscriber.record.generates ?? []);
    const scope = { labelSelector: `${GENERATED_LABEL}=${labelValueOf(writer.name)}` };
    const distinct = new Map(kinds.map(kind => [groupKind(kind), kind]));
    this.informers = [...distinct.values()].map(kind => informers.get(kind, scope, METADATA));
    this.#generation = {
      writer,
      informers: this.informers,
      isAbandoned: ({ source }) => !this.#bySourceKind.has(parseId(source).kind),
    };
    params?.onChange(() => this.#running.forEach(generator => generator.refreshAll()));
  }

  start(term: LeaderTerm): void {
    this.#running = [];
    for (const rules of this.#bySourceKind.values()) void this.#startWhenListed(term, rules);
    this.#warnOfAbandoned(term.ended);
  }

  async #startWhenListed(term: LeaderTerm, rules: GenerateRule[]): Promise<void> {
    const { ended } = term;
    const views = rules.map(({ subscriber }) => subscriber.view);
    await Promise.all(views.flatMap(view => [view.loaded(), view.informer.synced]));
    // Knowing what exists saves requests, but a kind that cannot be listed must not hold up the others.
    for (const informer of this.informers)
      while (!informer.hasSynced && !informer.lastError && !ended.aborted) await pause(LIST_POLL_MS, ended);
    if (ended.aborted) return;
    const generator = new Generator(term, rules, this.#generation);
    this.#running.push(generator);
    generator.start();
    for (const { informer } of views)
      ended.addEventListener(
        "abort",
        informer.onRelist(hasGoneBack => hasGoneBack && generator.refreshAll()),
      );
    // An object that came and went while its watch was broken shows in no event.
    for (const informer of this.informers)
      ended.addEventListener(
        "abort",
        informer.onRelist(() => generator.refreshAll()),
      );
  }

  /** With its source's kind unwatched, nothing can tell whether such an object is still needed. */
  #warnOfAbandoned(signal: AbortSignal): void {
    const { writer, isAbandoned } = this.#generation;
    let warnings = 0;
    for (const informer of this.informers) {
      follow(informer, signal, ({ type, object }) => {
        const mark = type === "ADDED" && ownMark(writer.name, idOf(informer.resource!, object), object);
        if (!mark || !isAbandoned(mark) || ++warnings > MAX_WARNINGS) return;
        const fields = {
          ...fieldsOf(object),
          source: mark.source,
          fix: "Delete it, unless a Generate now returns it.",
        };
        Log.warn(fields, "No Generate watches the source of a generated object");
      });
    }
  }
}
