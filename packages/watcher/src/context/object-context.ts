import { failureFields, fieldsOf, type ClusterObject } from "@pepr/runtime";
import { Log, type CallbackContext, type ObjectContext } from "@pepr/sdk";
import { isTerminalError, type BindingRecord } from "@pepr/sdk/host";
import { conditionOf, writeConditions, type Condition } from "./conditions.js";
import { checkEventRecord } from "./events.js";
import { applyOwned } from "./owned.js";
import type { Writer } from "./writer.js";

/**
 * Runs a callback with the context for an object, and then writes its conditions, also after a throw. Only the
 * last of each type is written, so one that is set twice in each call does not flap. The result is a promise
 * only if the callback's is, or there is something to write.
 */
export function withObjectContext(
  writer: Writer,
  { kind, owns = [] }: BindingRecord,
  object: ClusterObject,
  { signal, attempt }: CallbackContext,
  run: (context: ObjectContext) => unknown,
): unknown {
  let changes: Map<string, Condition> | undefined;
  let hasEnded = false;
  const flush = async (): Promise<void> => {
    const conditions = [...(changes?.values() ?? [])];
    changes = undefined;
    // After an abort another pod may lead, and this call counts as unfinished anyway.
    if (conditions.length > 0 && !signal.aborted)
      await writeConditions(writer, await writer.resourceOf(kind), object, conditions);
  };
  const logFailure = (failure: unknown): void =>
    Log.error({ ...fieldsOf(object), ...failureFields(failure) }, "Cannot write the conditions");
  const settle = async (result: unknown): Promise<unknown> => {
    let value: unknown;
    try {
      value = await result;
    } catch (thrown) {
      hasEnded = true;
      // No retry follows a terminal error, so a failure to report it must take its place.
      await (isTerminalError(thrown) ? flush() : flush().catch(logFailure));
      throw thrown;
    }
    hasEnded = true;
    if (changes) await flush();
    return value;
  };

  const context: ObjectContext = {
    signal,
    attempt,
    setCondition(...given) {
      const condition = conditionOf(...given);
      if (hasEnded && !changes) queueMicrotask(() => void flush().catch(logFailure));
      (changes ??= new Map()).set(condition.type, condition);
    },
    event(type, reason, message) {
      checkEventRecord({ type, reason, message });
      writer.events.record(object, { type, reason, message });
    },
    apply: given => applyOwned(writer, object, owns, given) as Promise<never>,
  };
  let result: unknown;
  try {
    result = run(context);
  } catch (thrown) {
    if (changes) return settle(Promise.reject(thrown as Error));
    hasEnded = true;
    throw thrown;
  }
  if (changes || typeof (result as PromiseLike<unknown> | undefined)?.then === "function")
    return settle(result);
  hasEnded = true;
  return result;
}
