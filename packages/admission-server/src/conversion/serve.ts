import { failureFields, type Host, type LoadedModule } from "@pepr/runtime";
import { Log } from "@pepr/sdk";
import { conversionsOf, Converter } from "@pepr/sdk/host";
import type { FastifyInstance } from "fastify";
import { JSON_TYPE } from "../http/envelope.js";
import type { RequestFilter, Route } from "../http/request-filter.js";
import { answerConversion, type ConversionObserver } from "./review.js";

/** A review can hold several objects, of up to 3 MiB each. */
const MAX_REVIEW_BYTES = 16 * 1024 * 1024;
/** The API server retries a failed conversion without pause. */
const LOG_EVERY_MS = 1000;

/**
 * Answers the API server's calls for `Convert`. They pass neither the readiness check nor the queue of reviews,
 * since a cache that is loading, or a callback that reads the kind, can itself be waiting for a conversion.
 */
export function serveConversions(
  app: FastifyInstance,
  { checkPath }: RequestFilter,
  host: Host,
  module: LoadedModule,
): void {
  const [built, live] = [conversionsOf(host.registry), conversionsOf(module)];
  if (built.length + live.length === 0) return;
  for (const { to } of live) host.readiness.mayNeedThisHost(`Cache(${to.kind})`);

  const converter = new Converter(module.definition.capabilities);
  const observe = observer(host);
  app.post<Route>("/convert/*", { onRequest: checkPath, bodyLimit: MAX_REVIEW_BYTES }, (call, reply) => {
    const answer = answerConversion(call.body ?? "", converter, observe);
    return reply.type(JSON_TYPE).send(answer);
  });
}

function observer({ metrics }: Host): ConversionObserver {
  const count = metrics.counter(
    "pepr_conversions_total",
    "Objects that the API server asked to have converted",
  );
  let loggedAt = -Infinity;
  return ({ apiVersion, kind, metadata }, to, error) => {
    count({ kind, result: error ? "error" : "converted" }).value++;
    if (!error || performance.now() - loggedAt < LOG_EVERY_MS) return;
    loggedAt = performance.now();
    const fields = { kind, ...metadata, from: apiVersion, to, problem: error.message };
    Log.error({ ...fields, ...failureFields(error.cause ?? error) }, "Conversion failed");
  };
}
