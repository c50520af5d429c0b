import { timingSafeEqual } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Count, Host } from "@pepr/runtime";
import { Log, metricsCollector, type MutateResponse } from "@pepr/sdk";
import type { FastifyReply, FastifyRequest } from "fastify";
import { applyOnError, forbid } from "@pepr/engine";
import { formatReview, JSON_TYPE, MAX_BODY_BYTES, peekUid, UID_WITHIN } from "./envelope.js";
import { LoadShedder } from "./load-shedder.js";
import { allowLargeAnswers } from "./large-answers.js";
import { MAX_VALUES, ParseBudget } from "./parse-budget.js";

export interface Route {
  Params: { "*": string };
  Querystring: { timeout?: string };
  Body: string | undefined;
}
export type WebhookCall = FastifyRequest<Route>;

declare module "fastify" {
  interface FastifyRequest {
    arrivedAt: number;
    /** How long the API server will wait. */
    timeoutMs: number;
  }
}

/** Decides which requests are reviewed, and when. It answers the others itself. */
export class RequestFilter {
  readonly #host: Host;
  readonly #shedder = new LoadShedder();
  readonly #parseBudget = new ParseBudget();
  readonly #shedCount: Count;
  #warnedAt = -Infinity;

  constructor(host: Host) {
    const { metrics, server } = (this.#host = host);
    const waiting = (): number => this.#shedder.waiting + this.#parseBudget.waiting;
    metrics.gauge("pepr_admission_waiting", "Requests that wait to be reviewed", waiting);
    const shed = metrics.counter("pepr_admission_shed_total", "Requests answered unreviewed, in overload");
    this.#shedCount = shed({});
    server.onConnection(() => this.#shedder.noteConnection());
  }

  /** Turns away a caller that does not know the secret path. */
  checkPath = (call: WebhookCall, reply: FastifyReply, proceed: () => void): void => {
    const { server } = this.#host;
    if (!isSecretPath(call.params["*"], server.apiPath)) {
      metricsCollector.alert();
      return void reply.code(401).send("Unauthorized");
    }
    server.connections.markKnown(call.raw.socket);
    allowLargeAnswers(call.raw.socket);
    proceed();
  };

  /** What a review must pass before its body is read: the secret path, readiness, and room to run. */
  onRequest = (call: WebhookCall, reply: FastifyReply, proceed: () => void): void =>
    this.checkPath(call, reply, () => {
      const { readiness, registry } = this.#host;
      call.arrivedAt = performance.now();
      // The API server says it, as in `?timeout=10s`.
      const seconds = parseInt(call.query.timeout ?? "");
      call.timeoutMs = (seconds > 0 && seconds <= 30 ? seconds : registry.module.webhookTimeout) * 1000;
      if (readiness.isReady || !readiness.passesProbes) return this.#queue(call, reply, proceed);
      // The pod has joined its Service to convert for its own caches, which are about to load.
      const loaded = Promise.race([readiness.whenReady(), sleep(patienceOf(call))]);
      void loaded.then(() => this.#queue(call, reply, proceed));
    });

  #queue(call: WebhookCall, reply: FastifyReply, proceed: () => void): void {
    const { readiness } = this.#host;
    if (!readiness.isReady) return void reply.code(503).send(readiness.problems().join("\n"));
    this.#shedder.request({
      bytes: Math.min(Number(call.headers["content-length"] ?? MAX_BODY_BYTES), MAX_BODY_BYTES),
      arrivedAt: call.arrivedAt,
      patienceMs: patienceOf(call),
      shed: () => this.#shedUnread(call, reply),
      enter: leave => {
        const { socket } = call.raw;
        if (socket.destroyed) return leave();
        reply.raw.on("close", leave);
        // An answer that is queued behind another on its connection hears nothing of that connection's end.
        if (!reply.raw.socket) {
          socket.on("close", leave);
          reply.raw.on("close", () => socket.off("close", leave));
        }
        proceed();
      },
    });
  }

  /** Answers a request that has been read: with what `decide` says, if there is room to parse it. */
  async answer(
    call: WebhookCall,
    reply: FastifyReply,
    decide: (call: WebhookCall) => Promise<string>,
  ): Promise<string | undefined> {
    const { arrivedAt, body = "" } = call;
    let reservation = this.#parseBudget.enter(body, { arrivedAt, patienceMs: patienceOf(call) });
    if (reservation instanceof Promise) reservation = await reservation;
    if (reservation === "shed") return this.#shed(body, reply);
    if (reservation === "too many values") return refuse(body, reply);
    let answer: string;
    try {
      answer = await decide(call);
    } finally {
      reservation.leave();
    }
    const turn = this.#shedder.timeToAnswer();
    if (turn) await turn;
    // Fastify has nothing to add to this answer, and its way of finding that out is slow in a cold cache.
    const { raw } = reply.hijack();
    raw.sendDate = false;
    raw.writeHead(200, ["content-type", JSON_TYPE, "content-length", Buffer.byteLength(answer)]).end(answer);
    return undefined;
  }

  #shedUnread({ raw }: WebhookCall, reply: FastifyReply): void {
    let start = "";
    raw.on("data", (chunk: Buffer) => {
      if (start.length < UID_WITHIN) start += chunk.toString("latin1", 0, UID_WITHIN);
    });
    raw.on("end", () => void reply.send(this.#shed(start, reply)));
  }

  #shed(bodyStart: string, reply: FastifyReply): string {
    const { name, registry, cluster } = this.#host;
    const shedSoFar = ++this.#shedCount.value;
    if (performance.now() - this.#warnedAt > 5000) {
      this.#warnedAt = performance.now();
      Log.warn({ shedSoFar }, "Overloaded; answering some requests as onError says");
    }
    return unreviewed(bodyStart, reply, uid =>
      applyOnError(
        { uid, allowed: true },
        // The Pods will meet the rules themselves.
        reply.request.url.startsWith("/templates/") ? "ignore" : registry.module.onError,
        `${name} is overloaded`,
        cluster?.clock ?? Date,
      ),
    );
  }
}

/** How long after its arrival a request may still wait, to be read and to be parsed together. */
function patienceOf({ timeoutMs }: WebhookCall): number {
  return timeoutMs / 4;
}

/** Whatever `onError` says, or padding would get an object past every rule. */
function refuse(body: string, reply: FastifyReply): string {
  const problem = `The request holds more than ${MAX_VALUES} values, so it cannot be checked.`;
  metricsCollector.error();
  Log.error({ uid: peekUid(body), problem }, "Cannot review");
  return unreviewed(body, reply, uid => forbid({ uid, allowed: false }, problem));
}

function unreviewed(
  bodyStart: string,
  reply: FastifyReply,
  respond: (uid: string) => MutateResponse,
): string {
  const uid = peekUid(bodyStart);
  if (!uid) {
    reply.code(503);
    return "Overloaded";
  }
  reply.type(JSON_TYPE);
  return formatReview(respond(uid));
}

function isSecretPath(given: string, secret: string | undefined): boolean {
  if (!secret) return false;
  const [a, b] = [Buffer.from(given), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}
