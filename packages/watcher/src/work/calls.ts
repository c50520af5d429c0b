import { setMaxListeners } from "node:events";
import { invoke, type Callable, type Ending } from "@pepr/engine";
import { failureFields, pause, type ClusterObject, type Host } from "@pepr/runtime";
import { Log, type CallbackContext } from "@pepr/sdk";
import { currentTracer, isTerminalError, type Logger, type Span } from "@pepr/sdk/host";
import type { Phase } from "../objects/view.js";
import { runInSpan, startCallSpan } from "./call-span.js";

const SLOW_CALL_MS = 60_000;
const IDLE_POLL_MS = 5;
/** Thousands of calls can hang at once. */
const MAX_NAMED_CALLS = 20;

/** A binding or a schedule, as logs and metrics name it. */
export interface Callee extends Callable {
  /** For metrics: `apps/3`. */
  id: string;
  /** For logs: `apps/3 (reconcile, apps.ts:41)`. */
  label: string;
  invoke(call: Call, context: CallbackContext, log: Logger): unknown;
}

export interface Call {
  callee: Callee;
  object?: ClusterObject;
  phase?: Phase;
  attempt: number;
  /** For `Generate`: does what the result asks for, as part of the call. */
  onResult?: (result: unknown, signal: AbortSignal) => Promise<void>;
}

/** A callback that returns after its signal has aborted may have left its work undone. */
export type CallOutcome =
  | { failed: false; value: unknown; wasAborted?: boolean }
  | { failed: true; isTerminal: boolean; fields: object };

export type CallObserver = (call: Call, milliseconds: number, failed: boolean) => void;

interface RunningCall {
  call: Call;
  startedAt: number;
  warnAt: number;
}

/** Runs the watcher's callbacks. It times them, logs their failures and knows which still run. */
export class Calls {
  readonly running = new Set<RunningCall>();
  readonly #watchdog: Host["watchdog"];
  readonly #observe: CallObserver;
  #cancellation = cancellation();

  constructor(watchdog: Host["watchdog"], observe: CallObserver) {
    this.#watchdog = watchdog;
    this.#observe = observe;
  }

  /** Returns a promise only if the callback did, since most `Watch` callbacks are done at once. */
  run(call: Call, then?: (outcome: CallOutcome) => void): Promise<void> | undefined {
    const startedAt = performance.now();
    const { callee, object, attempt } = call;
    const { signal } = this.#cancellation;
    this.#watchdog.lastBinding = callee.label;
    const logFields = object
      ? { kind: object.kind, namespace: object.metadata?.namespace, name: object.metadata?.name }
      : { binding: callee.label };
    const run = (log: Logger): unknown => callee.invoke(call, { signal, attempt }, log);
    const tracer = currentTracer();
    const span = tracer && startCallSpan(tracer, call);
    const ending = span
      ? runInSpan(span, () => invoke(callee, logFields, run))
      : invoke(callee, logFields, run);
    if (!(ending instanceof Promise))
      return void this.#finish(call, startedAt, outcomeOf(ending), span, then);

    const entry = { call, startedAt, warnAt: startedAt + SLOW_CALL_MS };
    this.running.add(entry);
    return ending.then(late => {
      this.running.delete(entry);
      this.#finish(call, startedAt, outcomeOf(late, signal.aborted), span, then);
    });
  }

  #finish(
    call: Call,
    startedAt: number,
    outcome: CallOutcome,
    span: Span | undefined,
    then?: (outcome: CallOutcome) => void,
  ): void {
    this.#observe(call, performance.now() - startedAt, outcome.failed);
    if (outcome.failed)
      Log.error({ ...describe(call), ...span?.logFields, ...outcome.fields }, "Callback failed");
    then?.(outcome);
  }

  /** Aborts the signal of every call so far, and resolves to whether all have ended within `graceMs`. */
  async cancel(reason: string, graceMs: number): Promise<boolean> {
    const cancelled = [...this.running];
    const previous = this.#cancellation;
    this.#cancellation = cancellation();
    previous.abort(new DOMException(reason, "AbortError"));

    const deadline = performance.now() + graceMs;
    const remaining = (): RunningCall[] => cancelled.filter(entry => this.running.has(entry));
    while (remaining().length > 0 && performance.now() < deadline) await pause(IDLE_POLL_MS);
    const stuck = remaining();
    for (const { call } of stuck.slice(0, MAX_NAMED_CALLS)) {
      Log.error({ ...describe(call), reason, calls: stuck.length }, "Callback did not stop");
    }
    return stuck.length === 0;
  }

  /** Names each call that has run for a minute, and again each time that its age doubles. */
  warnOfSlowCalls(): void {
    const now = performance.now();
    const due = [...this.running].filter(({ warnAt }) => warnAt <= now);
    for (const [index, entry] of due.entries()) {
      const ageMs = now - entry.startedAt;
      entry.warnAt = now + ageMs;
      if (index >= MAX_NAMED_CALLS) continue;
      const fields = { ...describe(entry.call), seconds: Math.round(ageMs / 1000), calls: due.length };
      Log.warn(fields, "Callback is still running");
    }
  }
}

function outcomeOf(ending: Ending, wasAborted = false): CallOutcome {
  if (ending.type === "returned") return { failed: false, value: ending.value, wasAborted };
  // With no deadline, a call cannot overrun.
  const { thrown } = ending as Extract<Ending, { type: "threw" }>;
  const fields = failureFields(thrown);
  try {
    return { failed: true, isTerminal: isTerminalError(thrown), fields };
  } catch {
    // What was thrown has a getter that throws in turn.
    return { failed: true, isTerminal: false, fields };
  }
}

function cancellation(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}

function describe({ callee, object, attempt }: Call): object {
  const { namespace, name } = object?.metadata ?? {};
  return { binding: callee.label, kind: object?.kind, namespace, name, attempt };
}
