import type { IncomingMessage } from "node:http";
import { traceReview, type Decision, type RequestOptions } from "@pepr/engine";
import type { AdmissionRequest } from "@pepr/sdk";
import { currentTracer } from "@pepr/sdk/host";

export type Review = (
  request: AdmissionRequest,
  how: RequestOptions,
  message: Pick<IncomingMessage, "headers">,
) => Promise<Pick<Decision, "response">>;

/** Gives each review a span that continues the API server's trace. With tracing off, it is `review` itself. */
export function traced(route: string, review: Review): Review {
  const tracer = currentTracer();
  if (!tracer) return review;
  return (request, how, message) => {
    const { headers } = message;
    const name = `${route} ${request.kind.kind}`;
    const span = tracer.start({ name, kind: "server", attributes: {}, startedAt: how.arrivedAt }, headers);
    return traceReview(span, request, () => review(request, how, message));
  };
}
