// What the packages know of tracing. A host binds a tracer only if its environment asks for one.

/** Names and fixed words only. A message, a key or a query can quote an object or a Secret. */
export type SpanAttributes = Record<string, string | number | boolean | undefined>;

export interface SpanStart {
  name: string;
  /** Whether it answers a request or sends one. Default: neither. */
  kind?: "server" | "client";
  attributes: SpanAttributes;
  /** A `performance.now()`. Default: now. */
  startedAt?: number;
}

export interface Span {
  /** Whether it will be exported. One that will not still has ids, which logs and requests pass on. */
  readonly isSampled: boolean;
  /** What ties a log line to the span. */
  readonly logFields: Readonly<Record<string, string>>;
  /** The headers that continue the trace in another process. */
  headers(): Record<string, string>;
  child(start: SpanStart): Span;
  /** Makes this the current span of `work`, and of all that it starts. */
  run<T>(work: () => T): T;
  set(attributes: SpanAttributes): void;
  /** `type` is a fixed word or a code, never a message. */
  fail(type: string): void;
  /** `endedAt` is a `performance.now()`. Default: now. Only the first call counts. */
  end(endedAt?: number): void;
}

export interface Tracer {
  /** Continues the trace that a request's `headers` name, or else begins one. The current span plays no part. */
  start(start: SpanStart, headers?: Record<string, string | string[] | undefined>): Span;
  current(): Span | undefined;
}

// Shared by all copies of the SDK. It is not among the host's bindings, whose types import the code that uses it.
const key = Symbol.for("pepr.tracing.v1");
const shared = ((globalThis as { [key]?: { tracer: Tracer | undefined } })[key] ??= { tracer: undefined });

export function bindTracer(tracer: Tracer): void {
  shared.tracer = tracer;
}

/** Undefined while tracing is off. */
export function currentTracer(): Tracer | undefined {
  return shared.tracer;
}

/** The span that the running code works for. */
export function currentSpan(): Span | undefined {
  return shared.tracer?.current();
}
