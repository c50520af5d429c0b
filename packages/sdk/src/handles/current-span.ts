import { currentHost } from "./host.js";
import type { Span, Tracer } from "./tracer.js";

/** Undefined while tracing is off. */
export function currentTracer(): Tracer | undefined {
  return currentHost().tracer;
}

/** The span that the running code works for. */
export function currentSpan(): Span | undefined {
  return currentHost().tracer?.current();
}
