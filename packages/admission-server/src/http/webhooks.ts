import { timingSafeEqual } from "node:crypto";
import { failureFields, type Host, type LoadedModule } from "@pepr/runtime";
import { Log, metricsCollector } from "@pepr/sdk";
import fastify, {
  type FastifyError,
  type FastifyInstance,
  type FastifyReply,
  type FastifyRequest,
} from "fastify";
import { applyOnError } from "../review/answer.js";
import { Reviewer } from "../review/reviewer.js";
import { formatReview, parseReview, peekUid } from "./envelope.js";
import { Gate } from "./gate.js";
import { allowLargeAnswers } from "./large-answers.js";
import { createReporters, logArrival } from "./report.js";

/** A write can be 3 MiB, and a review holds the object twice. */
const MAX_BODY_BYTES = 7 * 1024 * 1024;
const JSON_TYPE = "application/json; charset=utf-8";

interface Route {
  Params: { "*": string };
  Querystring: { timeout?: string };
  Body: string | undefined;
}

declare module "fastify" {
  interface FastifyRequest {
    arrivedAt: number;
  }
}

/** Serves a module's mutations and validations on its host's port. */
export async function startAdmission(host: Host, module: LoadedModule): Promise<void> {
  const { settings, registry, watchdog } = host;
  const reviewer = new Reviewer({
    bindings: module.bindings,
    settings: { ...registry.module, ...settings.enforcement, ignoredNamespaces: settings.ignoredNamespaces },
    hooks: module.definition.options,
    namespaces: module.namespaces,
    detectEdits: host.role === "dev",
    onCall: label => (watchdog.lastBinding = label),
  });
  const reporters = createReporters(host.metrics);
  const app = createApp();
  const gate = new Gate();
  host.server.onConnection(() => gate.noteConnection());
  const onRequest = guard(host, gate);

  for (const action of ["mutate", "validate"] as const) {
    app.post<Route>(`/${action}/*`, { onRequest }, async (call, reply) => {
      const { arrivedAt, body = "" } = call;
      const { apiVersion, request } = parseReview(body);
      if (Log.isLevelEnabled("debug")) logArrival(action, request, reviewer);
      // The API server rounds the time that is left up to a second.
      const timeoutMs = timeoutOf(call, host);
      const deadline = arrivedAt + Math.max(timeoutMs - 1000, timeoutMs / 2);
      const review = await reviewer.review(action, request, { deadline, body });
      reporters[action](request, review, performance.now() - arrivedAt);
      const answer = formatReview(review.response, apiVersion);
      await gate.timeToAnswer();
      reply.type(JSON_TYPE);
      return answer;
    });
  }
  await app.ready();
  host.server.mountWebhooks(app.routing);
}

function createApp(): FastifyInstance {
  const noSchemas = (): never => {
    throw new Error("No route has a schema.");
  };
  const app = fastify({
    bodyLimit: MAX_BODY_BYTES,
    // Left to itself, fastify loads its schema compilers at every start.
    schemaController: { compilersFactory: { buildValidator: noSchemas, buildSerializer: noSchemas } },
  });
  app.decorateRequest("arrivedAt", 0);
  app.removeAllContentTypeParsers();
  app.addContentTypeParser("application/json", { parseAs: "buffer" }, (_call, body, done) =>
    done(null, body.toString()),
  );
  app.setNotFoundHandler((_call, reply) => reply.code(404).send("Not found"));
  app.setErrorHandler((error: FastifyError | undefined, _call, reply) => {
    const status = error?.statusCode ?? 500;
    if (status < 500) return reply.code(status).send(error!.message);
    metricsCollector.error();
    Log.error(failureFields(error), "Request failed");
    return reply.code(500).send("Internal error");
  });
  return app;
}

/** What a request must pass before its body is read: the secret path, readiness, and room to run. */
function guard(
  host: Host,
  gate: Gate,
): (call: FastifyRequest<Route>, reply: FastifyReply, proceed: () => void) => void {
  const { server, readiness, metrics, registry } = host;
  const shedCount = metrics.counter(
    "pepr_admission_shed_total",
    "Requests answered unreviewed, in overload",
  )({});
  metrics.gauge("pepr_admission_waiting", "Requests that wait to be reviewed", () => gate.waiting);
  let warnedAt = -Infinity;

  const shed = (call: FastifyRequest<Route>, reply: FastifyReply): void => {
    shedCount.value++;
    if (call.arrivedAt - warnedAt > 5000) {
      warnedAt = call.arrivedAt;
      Log.warn({ shedSoFar: shedCount.value }, "Overloaded; answering some requests as onError says");
    }
    let start = "";
    call.raw.on(
      "data",
      (chunk: Buffer) => start.length < 1024 && (start += chunk.toString("latin1", 0, 1024)),
    );
    call.raw.on("end", () => {
      const uid = peekUid(start);
      if (!uid) return void reply.code(503).send("Overloaded");
      const response = applyOnError(
        { uid, allowed: true },
        registry.module.onError,
        `${host.name} is overloaded`,
      );
      void reply.type(JSON_TYPE).send(formatReview(response));
    });
  };

  return (call, reply, proceed) => {
    if (!isSecretPath(call.params["*"], server.apiPath)) {
      metricsCollector.alert();
      return void reply.code(401).send("Unauthorized");
    }
    if (!readiness.isReady) return void reply.code(503).send(readiness.problems().join("\n"));
    allowLargeAnswers(call.raw.socket);
    call.arrivedAt = performance.now();
    gate.request({
      bytes: Math.min(Number(call.headers["content-length"] ?? MAX_BODY_BYTES), MAX_BODY_BYTES),
      arrivedAt: call.arrivedAt,
      patienceMs: timeoutOf(call, host) / 4,
      shed: () => shed(call, reply),
      enter: leave => {
        if (reply.raw.destroyed) return leave();
        reply.raw.on("close", leave);
        proceed();
      },
    });
  };
}

function isSecretPath(given: string, secret: string | undefined): boolean {
  if (!secret) return false;
  const [a, b] = [Buffer.from(given), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** The API server says how long it will wait, as in `?timeout=10s`. */
function timeoutOf({ query }: FastifyRequest<Route>, { registry }: Host): number {
  const seconds = parseInt(query.timeout ?? "");
  return (seconds > 0 && seconds <= 30 ? seconds : registry.module.webhookTimeout) * 1000;
}
