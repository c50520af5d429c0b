// Nothing here is registered as an OpenTelemetry global, so a module can run an SDK of its own.
import { setTimeout } from "node:timers/promises";
import { Log } from "@pepr/sdk";
import type { Tracer } from "@pepr/sdk/host";
import { ReportingExporter } from "./exporter.js";
import * as otel from "./opentelemetry.js";
import type { Collector } from "./settings.js";
import { createTracer } from "./spans.js";

const FLUSH_LIMIT_MS = 1000;
const REPEAT_AFTER_MS = 60_000;

export interface Pipeline {
  tracer: Tracer;
  /** Sends what is left, and gives up soon. */
  flush: () => Promise<void>;
}

/** Spans wait in a bounded queue, and leave in batches. The environment's resource attributes win over `identity`. */
export function openPipeline(collector: Collector, identity: Record<string, string>): Pipeline {
  logLibraryWarnings();
  const provider = new otel.BasicTracerProvider({
    resource: otel
      .defaultResource()
      .merge(otel.resourceFromAttributes(identity))
      .merge(otel.detectResources({ detectors: [otel.envDetector] })),
    spanProcessors: [new otel.BatchSpanProcessor(new ReportingExporter(collector))],
  });
  return {
    tracer: createTracer(provider.getTracer("pepr")),
    async flush() {
      const sent = provider.shutdown().then(
        () => true,
        () => false,
      );
      if (!(await Promise.race([sent, setTimeout(FLUSH_LIMIT_MS, false, { ref: false })])))
        Log.warn("The collector did not take the last spans before shutdown");
    },
  };
}

/** They tell of bad values and of a full queue. `diag.setLogger` would be global; these methods are our copy's. */
function logLibraryWarnings(): void {
  const loggedAt = new Map<string, number>();
  const log = (...parts: unknown[]): void => {
    const problem = parts.filter(part => typeof part === "string").join(" ");
    // A failed export comes as JSON, with the collector's answer. The exporter has reported it.
    if (problem.startsWith("{")) return;
    const kind = String(parts[0]).replace(/\d+/g, "");
    if (performance.now() - (loggedAt.get(kind) ?? -Infinity) < REPEAT_AFTER_MS) return;
    loggedAt.set(kind, performance.now());
    Log.warn({ problem }, "OpenTelemetry reports a problem");
  };
  Object.assign(otel.diag, { warn: log, error: log });
}
