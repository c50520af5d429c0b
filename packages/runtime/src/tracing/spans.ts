import { AsyncLocalStorage } from "node:async_hooks";
import type * as api from "@opentelemetry/api";
import type { Span, SpanAttributes, SpanStart, Tracer } from "@pepr/sdk/host";
import * as otel from "./opentelemetry.js";

/**
 * How long an ended span stays current for what it started. A call that nobody awaits is sent after its callback
 * has returned, and belongs to it. A timer or a watch that goes on for days does not.
 */
const LINGER_MS = 5000;
/** More than the rounding of `Date.now()`. */
const CLOCK_TOLERANCE_MS = 2;
const KINDS = { server: otel.SpanKind.SERVER, client: otel.SpanKind.CLIENT };

const running = new AsyncLocalStorage<OpenSpan>();
const propagator = new otel.W3CTraceContextPropagator();

/** What all the spans of one trace in this process share. */
interface Origin {
  tracer: api.Tracer;
  /** The time of day at which `performance.now()` was 0. The library would round each start to a millisecond. */
  epochMs: number;
}

export function createTracer(tracer: api.Tracer): Tracer {
  let origin: Origin = { tracer, epochMs: performance.timeOrigin };
  return {
    start(start, headers = {}) {
      const epochMs = Date.now() - performance.now();
      if (Math.abs(epochMs - origin.epochMs) > CLOCK_TOLERANCE_MS) origin = { tracer, epochMs };
      const parent = propagator.extract(otel.ROOT_CONTEXT, headers, otel.defaultTextMapGetter);
      return new OpenSpan(origin, start, parent);
    },
    current() {
      const span = running.getStore();
      return span?.isCurrent ? span : undefined;
    },
  };
}

class OpenSpan implements Span {
  readonly isSampled: boolean;
  readonly #origin: Origin;
  readonly #span: api.Span;
  #endedAt: number | undefined;

  constructor(origin: Origin, { name, kind, attributes, startedAt }: SpanStart, parent: api.Context) {
    this.#origin = origin;
    const options = { kind: kind && KINDS[kind], attributes, startTime: this.#timeOf(startedAt) };
    this.#span = origin.tracer.startSpan(name, options, parent);
    this.isSampled = this.#span.isRecording();
  }

  get isCurrent(): boolean {
    return this.#endedAt === undefined || performance.now() - this.#endedAt < LINGER_MS;
  }

  /** Named as the specification says for logs that are not sent by OTLP. */
  get logFields(): Record<string, string> {
    const { traceId, spanId } = this.#span.spanContext();
    return { trace_id: traceId, span_id: spanId, trace_flags: this.isSampled ? "01" : "00" };
  }

  headers(): Record<string, string> {
    const headers = {};
    propagator.inject(this.#context, headers, otel.defaultTextMapSetter);
    return headers;
  }

  child(start: SpanStart): Span {
    return new OpenSpan(this.#origin, start, this.#context);
  }

  run<T>(work: () => T): T {
    return running.run(this, work);
  }

  set(attributes: SpanAttributes): void {
    if (this.#endedAt === undefined) this.#span.setAttributes(attributes);
  }

  fail(type: string): void {
    if (this.#endedAt !== undefined) return;
    this.#span.setAttribute("error.type", type).setStatus({ code: otel.SpanStatusCode.ERROR });
  }

  end(endedAt = performance.now()): void {
    if (this.#endedAt !== undefined) return;
    this.#endedAt = endedAt;
    this.#span.end(this.#timeOf(endedAt));
  }

  get #context(): api.Context {
    return otel.trace.setSpan(otel.ROOT_CONTEXT, this.#span);
  }

  #timeOf(instant = performance.now()): api.HrTime {
    return otel.millisToHrTime(this.#origin.epochMs + instant);
  }
}
