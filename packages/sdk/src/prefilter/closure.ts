// JavaScript cannot see what a function has captured. The inspector can, and within one thread it answers at once.
import type { Runtime, Session } from "node:inspector";

export interface Closure {
  /** Where its parameters begin, in the script that defines it. Both count from 0. */
  line: number;
  column: number;
  /** The variables around it, the innermost first, without the globals. */
  scopes: Record<string, unknown>[];
}

/** The inspector can only name what a global leads to. */
const GLOBAL_SLOT = "pepr.closure";
const closures = new WeakMap<object, Closure | undefined>();

/** Undefined for a function that has no source, such as a native or a bound one. */
export function readClosure(callback: object): Closure | undefined {
  if (!closures.has(callback)) closures.set(callback, inspect(callback));
  return closures.get(callback);
}

function inspect(callback: object): Closure | undefined {
  const slot: { callback: object; scopes?: ArrayLike<{ object: Record<string, unknown> }> } = { callback };
  const reference = `globalThis[Symbol.for("${GLOBAL_SLOT}")]`;
  const session = new (process.getBuiltinModule("node:inspector").Session)();
  Reflect.set(globalThis, Symbol.for(GLOBAL_SLOT), slot);
  session.connect();
  try {
    const { result } = ask<Runtime.EvaluateReturnType>(session, "Runtime.evaluate", {
      expression: `${reference}.callback`,
    });
    const { internalProperties = [] } = ask<Runtime.GetPropertiesReturnType>(
      session,
      "Runtime.getProperties",
      {
        objectId: result.objectId,
        ownProperties: true,
      },
    );
    const [location, scopes] = ["[[FunctionLocation]]", "[[Scopes]]"].map(
      name => internalProperties.find(property => property.name === name)?.value,
    );
    if (!location || !scopes) return undefined;
    ask(session, "Runtime.callFunctionOn", {
      objectId: scopes.objectId,
      functionDeclaration: `function () { ${reference}.scopes = this; }`,
    });
    const { lineNumber, columnNumber } = location.value as { lineNumber: number; columnNumber: number };
    const variables = Array.from(slot.scopes!, scope => scope.object);
    return { line: lineNumber, column: columnNumber, scopes: variables.slice(0, -1) };
  } finally {
    session.disconnect();
    Reflect.deleteProperty(globalThis, Symbol.for(GLOBAL_SLOT));
  }
}

function ask<Answer>(session: Session, method: string, parameters: object): Answer {
  let outcome: { error: Error | null; answer: unknown } | undefined;
  session.post(method, parameters, (error, answer) => (outcome = { error, answer }));
  if (outcome!.error) throw outcome!.error;
  return outcome!.answer as Answer;
}
