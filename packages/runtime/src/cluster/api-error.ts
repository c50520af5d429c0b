/** The API server's account of a failure. */
export interface Status {
  code?: number;
  reason?: string;
  message?: string;
  details?: {
    name?: string;
    group?: string;
    kind?: string;
    retryAfterSeconds?: number;
    causes?: { reason?: string; message?: string; field?: string }[];
  };
}

/** What a failed request did to the cluster. After `unknown`, read the object before writing again. */
export type Outcome = "not-applied" | "unknown";

interface ApiErrorDetails {
  outcome: Outcome;
  code?: number;
  status?: Status;
  retryAfterMs?: number;
  cause?: unknown;
}

/** A request that the API server refused or did not answer. */
export class ApiError extends Error {
  override readonly name = "ApiError";
  readonly outcome: Outcome;
  /** The HTTP status, or undefined when no answer came. */
  readonly code: number | undefined;
  readonly status: Status | undefined;
  readonly retryAfterMs: number | undefined;

  constructor(message: string, { outcome, code, status, retryAfterMs, cause }: ApiErrorDetails) {
    super(message, cause === undefined ? undefined : { cause });
    this.outcome = outcome;
    this.code = code;
    this.status = status;
    this.retryAfterMs = retryAfterMs;
  }

  /** The Status reason, such as `NotFound`, `AlreadyExists` or `Conflict`. */
  get reason(): string | undefined {
    return this.status?.reason;
  }
}

/** Whether `error` is an ApiError, and has one of `codes` if any are given. */
export function isApiError(error: unknown, ...codes: number[]): error is ApiError {
  return error instanceof ApiError && (codes.length === 0 || codes.includes(error.code ?? 0));
}

/** etcd's size limit arrives as a 500, and so can a webhook's denial, though nothing was stored. */
const REFUSED_BEFORE_STORING =
  /request is too large|larger than max|^admission webhook "[^"]*" denied the request/;
/** The API server quotes the URL of a webhook that it could not call, and ours end in a secret. */
const WEBHOOK_PATH = /(\/(?:convert|mutate|validate|templates)\/)[^/?"\s]+(?=\?timeout=)/g;
/** Bounds the wait that a misconfigured proxy can impose. */
const MAX_RETRY_AFTER_MS = 300_000;

/** The error for an HTTP failure or a watch's ERROR event. `action` reads like `GET /api/v1/pods`. */
export function refusal(action: string, code: number, status: Status, retryAfter?: string): ApiError {
  const seconds = Number(retryAfter ?? status.details?.retryAfterSeconds);
  const isCertain = (code < 500 && code !== 408) || REFUSED_BEFORE_STORING.test(status.message ?? "");
  return new ApiError(
    `${action} failed with ${code}: ${status.message?.replace(WEBHOOK_PATH, "$1…") || status.reason || "no reason given"}`,
    {
      outcome: isCertain ? "not-applied" : "unknown",
      code,
      status,
      retryAfterMs: seconds >= 0 ? Math.min(seconds * 1000, MAX_RETRY_AFTER_MS) : undefined,
    },
  );
}

/** Proxies and load balancers answer in plain text or HTML, where the API server sends a Status. */
export function parseStatus(body: string): Status {
  try {
    const status = JSON.parse(body) as Status & { kind?: string };
    if (status.kind === "Status") return status;
  } catch {
    // Reported as text below.
  }
  return { message: body.trim().slice(0, 200) };
}
