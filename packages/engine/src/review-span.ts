import type { AdmissionRequest } from "@pepr/sdk";
import { currentSpan, type BindingRecord, type Span, type SpanAttributes } from "@pepr/sdk/host";
import type { Decision, Outcome } from "./decision.js";
import type { Ending } from "./ending.js";

/** A review of a Pod template has only a response. */
type Reviewed = Pick<Decision, "response"> & Partial<Decision>;

/** A rule's span stays open until the review ends, since a mode or an exception can change its outcome. */
interface RuleCall {
  record: BindingRecord;
  span: Span;
  endedAt?: number;
  outcome?: Outcome;
}

/** Rules get spans only within these, so a scan of a whole cluster makes none. */
const openReviews = new WeakMap<Span, RuleCall[]>();

/** Runs `review` in `span`, which it fills in and ends. Each rule that is called gets a child. */
export async function traceReview<R extends Reviewed>(
  span: Span,
  request: AdmissionRequest,
  review: () => Promise<R>,
): Promise<R> {
  if (!span.isSampled) return span.run(review).finally(() => span.end());
  const calls: RuleCall[] = [];
  openReviews.set(span, calls);
  span.set(requestAttributes(request));
  let reviewed: R | undefined;
  try {
    reviewed = await span.run(review);
    span.set({ "pepr.allowed": reviewed.response.allowed });
    return reviewed;
  } finally {
    openReviews.delete(span);
    for (const call of calls) endRuleSpan(call, reviewed);
    if (!reviewed || reviewed.problem) span.fail("failed");
    span.end();
  }
}

/** Runs `call` in a span of its own, if it is part of a review that is being traced. */
export function traceRule(
  record: BindingRecord,
  call: () => Ending | Promise<Ending>,
): Ending | Promise<Ending> {
  const review = currentSpan();
  const calls = review && openReviews.get(review);
  if (!calls) return call();
  const span = review.child({ name: record.key, attributes: bindingAttributes(record) });
  const ruleCall: RuleCall = { record, span };
  calls.push(ruleCall);
  const note = (ending: Ending): Ending => {
    ruleCall.endedAt = performance.now();
    if (ending.type !== "returned") ruleCall.outcome = ending.type === "threw" ? "failed" : "timeout";
    return ending;
  };
  const ending = span.run(call);
  return ending instanceof Promise ? ending.then(note) : note(ending);
}

export function bindingAttributes({ key, action, source }: BindingRecord): SpanAttributes {
  return { "pepr.rule": key, "pepr.action": action, "pepr.source": source };
}

function requestAttributes(request: AdmissionRequest): SpanAttributes {
  return {
    "pepr.request.uid": request.uid,
    "pepr.request.operation": request.operation,
    "pepr.request.subresource": request.subResource,
    "pepr.request.dry_run": request.dryRun,
    "pepr.object.kind": request.kind.kind,
    "pepr.object.namespace": request.namespace,
    "pepr.object.name": request.name || undefined,
  };
}

function endRuleSpan({ record, span, endedAt, outcome: ended }: RuleCall, reviewed?: Reviewed): void {
  const outcome = ended ?? reviewed?.steps?.find(({ binding }) => binding === record)?.outcome;
  span.set({ "pepr.outcome": outcome });
  if (outcome === "failed" || outcome === "timeout") span.fail(outcome);
  span.end(endedAt);
}
