import { callLogger, currentTracer, runAsCall } from "@pepr/sdk/host";
import type { BindingRecord, CallContext, Logger } from "@pepr/sdk/host";
import type { Ending } from "./ending.js";
import { traceRule } from "./review-span.js";

/** A module's callback, as `invoke` keeps track of it. */
export interface Callable {
  readonly log: Logger;
  /** A schedule has none. */
  readonly record?: BindingRecord;
  /** Whether it has never returned a promise. Undefined until its first call, unless it is declared `async`. */
  returnsAtOnce?: boolean;
}

/**
 * The one way into a module's callbacks, for admission and the watcher. `run` calls the callback with the logger
 * that it is given. The result is a promise only if the callback's is, so a plain callback costs no timer.
 */
export function invoke(
  callable: Callable,
  logFields: CallContext["logFields"],
  run: (log: Logger) => unknown,
  deadline?: number,
): Ending | Promise<Ending> {
  if (!currentTracer() || !callable.record) return call(callable, logFields, run, deadline);
  return traceRule(callable.record, call.bind(undefined, callable, logFields, run, deadline));
}

function call(
  callable: Callable,
  logFields: CallContext["logFields"],
  run: (log: Logger) => unknown,
  deadline: number | undefined,
): Ending | Promise<Ending> {
  const context: CallContext = { logFields, hasEnded: false };
  let ending: Ending;
  try {
    const value = runAsCall(
      context,
      callable.returnsAtOnce === false,
      run,
      callLogger(callable.log, context),
    );
    if (typeof (value as PromiseLike<unknown> | undefined)?.then === "function") {
      callable.returnsAtOnce = false;
      return settle(value, context, deadline);
    }
    ending = { type: "returned", value };
  } catch (thrown) {
    ending = { type: "threw", thrown };
  }
  callable.returnsAtOnce ??= true;
  context.hasEnded = true;
  return ending;
}

function settle(pending: unknown, context: CallContext, deadline: number | undefined): Promise<Ending> {
  return new Promise(resolve => {
    // Whole milliseconds, because Node keeps a list of timers for each distinct duration.
    const remainingMs = deadline && Math.max(1, Math.floor(deadline - performance.now()));
    const timer = remainingMs && setTimeout(resolve, remainingMs, { type: "overran" });
    const end = (ending: Ending): void => {
      clearTimeout(timer);
      context.hasEnded = true;
      resolve(ending);
    };
    Promise.resolve(pending).then(
      value => end({ type: "returned", value }),
      (thrown: unknown) => end({ type: "threw", thrown }),
    );
  });
}
