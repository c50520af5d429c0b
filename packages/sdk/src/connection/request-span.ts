import { errorMonitor } from "node:events";
import type { ClientRequest } from "node:http";
import type { Span, SpanStart } from "../handles/tracer.js";

/** What follows a subresource, as in a `proxy` call, is left out. So is a path that names no resource. */
const RESOURCE_PATH =
  /\/(?:api|apis\/(?<group>[^/]+))\/v\d[^/]*(?:\/namespaces\/(?<namespace>[^/]+)(?!\/(?:status|finalize)$)(?=\/))?\/(?<plural>[^/]+)(?:\/(?<name>[^/]+))?(?:\/(?<subresource>[^/]+))?/;

/** Sends a request to the API server as a child of `parent`. `send` must add the headers that it is given. */
export function traceRequest(
  parent: Span,
  { method = "GET", path }: { method: string | undefined; path: string },
  send: (headers: Record<string, string>) => ClientRequest,
): ClientRequest {
  const [pathname = "", query] = path.split("?");
  const span = parent.child(describe(method, pathname));
  const request = send(span.headers());
  if (!span.isSampled) return request;

  request.once("response", ({ statusCode = 0 }) => {
    span.set({ "http.response.status_code": statusCode });
    if (statusCode >= 400) span.fail(String(statusCode));
    // Such an answer can stay open for longer than any trace is kept.
    if (query && /(^|&)(watch|follow)=/.test(query)) span.end();
  });
  request.once(errorMonitor, ({ code }: NodeJS.ErrnoException) => span.fail(String(code ?? "failed")));
  return request.once("close", () => span.end());
}

function describe(method: string, pathname: string): SpanStart {
  const { group, namespace, plural, name, subresource } = RESOURCE_PATH.exec(pathname)?.groups ?? {};
  const resource = plural && `${plural}${group ? `.${group}` : ""}${subresource ? `/${subresource}` : ""}`;
  return {
    name: resource ? `${method} ${resource}` : method,
    kind: "client",
    attributes: {
      "http.request.method": method,
      "pepr.resource": resource,
      "pepr.object.namespace": namespace,
      "pepr.object.name": name,
    },
  };
}
