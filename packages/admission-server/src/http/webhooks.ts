import { failureFields, type Host, type LoadedModule } from "@pepr/runtime";
import { Log, metricsCollector } from "@pepr/sdk";
import { enforcementWarnings, isAdmissionAction } from "@pepr/sdk/host";
import fastify, { type FastifyError, type FastifyInstance } from "fastify";
import { followReachability } from "../reachability.js";
import { Engine, type AdmissionAction, type Decision } from "@pepr/engine";
import { serveConversions } from "../conversion/serve.js";
import { engineOptionsOf } from "../engine-options.js";
import { followExceptions } from "../exceptions/follow.js";
import { writeStates } from "../exceptions/states.js";
import { startPrefilter } from "../prefilter/controller.js";
import { templateReviewer } from "../templates.js";
import { formatReview, MAX_BODY_BYTES, parseReview } from "./envelope.js";
import { RequestFilter, type WebhookCall, type Route } from "./request-filter.js";
import { logArrival, logDecision } from "../observers/logs.js";
import { decisionCounter } from "../observers/metrics.js";
import { traced, type Review } from "./traced.js";
import { fitWarnings } from "./warnings.js";

/** Serves a module's mutations and validations on its host's port. */
export async function startAdmission(host: Host, module: LoadedModule): Promise<void> {
  const options = engineOptionsOf(host, module);
  const { settings, enforcement } = options;
  for (const problem of enforcementWarnings(settings, module.capabilities))
    Log.warn({ problem }, "A mode or an exception may not do what is meant");
  if (settings.clusterExceptions) void writeStates(host, followExceptions(host, enforcement), options);
  const countDecision = decisionCounter(host.metrics);
  const observe = (decision: Decision): void => {
    countDecision(decision);
    logDecision(decision);
  };
  const engine = new Engine({
    ...options,
    // A tick runs after the promises that send the answer, so the API server does not wait for these.
    observers: [decision => process.nextTick(observe, decision)],
    detectEdits: host.role === "dev",
  });
  const app = createApp();
  const filter = new RequestFilter(host);

  const serve = (route: string, action: AdmissionAction, untraced: Review): void => {
    const review = traced(route, untraced);
    const decide = async ({ arrivedAt, timeoutMs, body = "", raw }: WebhookCall): Promise<string> => {
      const { apiVersion, request } = parseReview(body);
      // The API server rounds the time that is left up to a second.
      const deadline = arrivedAt + Math.max(timeoutMs - 1000, timeoutMs / 2);
      const { response } = await review(request, { arrivedAt, deadline, body }, raw);
      return formatReview(fitWarnings(response, action), apiVersion);
    };
    const { onRequest } = filter;
    app.post<Route>(`/${route}/*`, { onRequest }, (call, reply) => filter.answer(call, reply, decide));
  };
  for (const action of ["mutate", "validate"] as const) {
    serve(action, action, (request, how) => {
      if (Log.isLevelEnabled("debug")) logArrival(action, request, engine);
      return engine.decide(action, request, how);
    });
  }
  const reviewWorkload = templateReviewer(options);
  if (reviewWorkload) serve("templates", "validate", reviewWorkload);
  serveConversions(app, filter, host, module);
  await app.ready();
  host.server.mountWebhooks(app.routing);
  const served = module.bindings
    .filter(({ record }) => isAdmissionAction(record.action))
    .map(({ record }) => record);
  startPrefilter(host, module, settings);
  void followReachability(host, served);
}

function createApp(): FastifyInstance {
  const noSchemas = (): never => {
    throw new Error("No route has a schema.");
  };
  const app = fastify({
    bodyLimit: MAX_BODY_BYTES,
    // A not-found handler would run only after the body had been read, and such a caller needs no secret path.
    routerOptions: { defaultRoute: (_request, response) => void response.writeHead(404).end("Not found") },
    // Left to itself, fastify loads its schema compilers at every start.
    schemaController: { compilersFactory: { buildValidator: noSchemas, buildSerializer: noSchemas } },
  });
  app.decorateRequest("arrivedAt", 0);
  app.decorateRequest("timeoutMs", 0);
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("application/json", { parseAs: "buffer" }, (_call, body, done) =>
    done(null, body.toString()),
  );
  app.setErrorHandler((error: FastifyError | undefined, _call, reply) => {
    const status = error?.statusCode ?? 500;
    if (status < 500) return reply.code(status).send(error!.message);
    metricsCollector.error();
    Log.error(failureFields(error), "Request failed");
    return reply.code(500).send("Internal error");
  });
  return app;
}
