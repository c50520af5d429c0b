import { hostname } from "node:os";
import { Log } from "@pepr/sdk";
import { bindTracer } from "@pepr/sdk/host";
import type { Host } from "../host/host.js";
import { readTracingSettings } from "./settings.js";

/** Binds a tracer, if the environment names a collector. Otherwise the libraries are never loaded. */
export async function startTracing({ name, role, shutdown }: Host): Promise<void> {
  // It neither answers requests nor runs the watcher's callbacks, so it would have no spans.
  if (role === "scanner") return;
  const { collector, problems } = readTracingSettings(process.env);
  for (const problem of problems)
    Log.warn({ problem }, collector ? "A tracing setting is ignored" : "Tracing is off");
  if (!collector) return;

  const { openPipeline } = await import("./pipeline.js");
  const { tracer, flush } = openPipeline(collector, {
    "service.name": name,
    "service.instance.id": hostname(),
    "pepr.role": role,
  });
  bindTracer(tracer);
  // The last phase, because the store's last writes end their spans in the one before.
  shutdown.add("release", flush);
  Log.info({ collector: new URL(collector.url).origin, protocol: collector.protocol }, "Tracing is on");
}
