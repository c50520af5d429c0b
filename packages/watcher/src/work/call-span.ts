import { bindingAttributes, type Ending } from "@pepr/engine";
import type { ClusterObject } from "@pepr/runtime";
import type { BindingRecord, Span, Tracer } from "@pepr/sdk/host";

interface TracedCall {
  /** A schedule has no record. */
  callee: { id: string; record?: BindingRecord };
  object?: ClusterObject;
  phase?: string;
  attempt: number;
}

/** Each call of a callback begins a trace, since a watch event does not say which request caused it. */
export function startCallSpan(tracer: Tracer, { callee, object, phase, attempt }: TracedCall): Span {
  const { id, record } = callee;
  return tracer.start({
    name: record ? `${record.action} ${record.key}` : `schedule ${id}`,
    attributes: {
      ...(record && bindingAttributes(record)),
      "pepr.phase": phase,
      "pepr.attempt": attempt,
      "pepr.object.kind": object?.kind,
      "pepr.object.namespace": object?.metadata?.namespace,
      "pepr.object.name": object?.metadata?.name,
    },
  });
}

/** Runs `call` in `span`, and ends the span with it. */
export function runInSpan(span: Span, call: () => Ending | Promise<Ending>): Ending | Promise<Ending> {
  const end = (ending: Ending): Ending => {
    if (ending.type !== "returned") span.fail("failed");
    span.end();
    return ending;
  };
  const ending = span.run(call);
  return ending instanceof Promise ? ending.then(end) : end(ending);
}
