import { AsyncResource } from "node:async_hooks";
import type { ExportResult } from "@opentelemetry/core";
import type { ReadableSpan, SpanExporter } from "@opentelemetry/sdk-trace-base";
import { Log } from "@pepr/sdk";
import * as otel from "./opentelemetry.js";
import type { Collector } from "./settings.js";

const REPEAT_AFTER_MS = 60_000;

/** Sends spans to the collector. It logs a failure at most once a minute, and the recovery that follows. */
export class ReportingExporter implements SpanExporter {
  readonly #exporter: SpanExporter;
  /** The origin alone, since the rest of a URL can hold a token. */
  readonly #collector: string;
  /** A batch leaves from whichever callback ended a span, but is no part of that callback's work or load. */
  readonly #context = new AsyncResource("PeprTracing");
  #lostSpans = 0;
  #warnedAt = -Infinity;
  #owesRecovery = false;

  constructor({ url, protocol }: Collector) {
    this.#exporter = new (protocol === "http/json" ? otel.JsonExporter : otel.ProtobufExporter)({ url });
    this.#collector = new URL(url).origin;
  }

  export(spans: ReadableSpan[], done: (result: ExportResult) => void): void {
    this.#context.runInAsyncScope(() =>
      this.#exporter.export(spans, result => {
        if (result.code === otel.ExportResultCode.SUCCESS) this.#noteSuccess();
        else this.#noteFailure(spans.length, result.error);
        done(result);
      }),
    );
  }

  shutdown(): Promise<void> {
    return this.#exporter.shutdown();
  }

  #noteSuccess(): void {
    if (!this.#owesRecovery) return;
    this.#owesRecovery = false;
    Log.info({ collector: this.#collector, lostSpans: this.#lostSpans }, "Exporting spans again");
  }

  #noteFailure(spans: number, cause: (Error & { code?: string | number }) | undefined): void {
    this.#lostSpans += spans;
    if (performance.now() - this.#warnedAt < REPEAT_AFTER_MS) return;
    this.#warnedAt = performance.now();
    this.#owesRecovery = true;
    const { code, message } = cause ?? {};
    const error = typeof code === "number" ? `the collector answered ${code}` : message || code;
    const fix = fixFor(String(code));
    Log.warn({ collector: this.#collector, error, lostSpans: this.#lostSpans, fix }, "Cannot export spans");
  }
}

/** `code` is an HTTP status, or Node's code for a failed connection. */
function fixFor(code: string): string {
  if (code === "401" || code === "403") return "Check the credentials in OTEL_EXPORTER_OTLP_HEADERS.";
  if (/CERT|SIGNATURE/.test(code))
    return "Check the collector's certificate, or name its authority's file in OTEL_EXPORTER_OTLP_CERTIFICATE.";
  return "Check that the endpoint is the collector's OTLP/HTTP port, usually 4318, and that this pod may reach it.";
}
