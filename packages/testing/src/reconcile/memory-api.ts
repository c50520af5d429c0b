import { randomUUID } from "node:crypto";
import type { IncomingMessage, RequestListener } from "node:http";
import { text } from "node:stream/consumers";
import { isDeepStrictEqual } from "node:util";
import { cloneJson, isCached } from "@pepr/sdk/host";
import jsonPatch from "fast-json-patch";
import { mergePatched } from "../merge-patch.js";
import { typeOf, type KubeObject } from "../object.js";

/** A request of a callback that would change the cluster. */
export interface Write {
  verb: "apply" | "create" | "replace" | "patch" | "delete";
  kind: string;
  name: string;
  namespace?: string;
  subresource?: string;
  /** The object after the write, or before a delete. */
  object: KubeObject;
}

interface Place {
  /** `<group>/<plural>`. */
  collection: string;
  namespace: string | undefined;
  name: string | undefined;
  subresource: string | undefined;
}

const PATH =
  /^\/(?:api|apis\/([^/]+))\/[^/]+(?:\/namespaces\/([^/]+)(?=\/(?!status$|finalize$)))?\/([^/]+)(?:\/([^/]+))?(?:\/([^/]+))?$/;

class StatusError extends Error {
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}

/**
 * Reads and writes objects in memory, by the API server's paths. It has no schema, no defaults and no field
 * managers: an apply merges.
 */
export class MemoryApi {
  /** With the field manager of each. */
  readonly writes: { write: Write; manager: string | null }[] = [];
  readonly #objects = new Map<string, KubeObject>();
  readonly #pluralOf: (object: KubeObject) => string;
  /** As in etcd, no object has the version 1. */
  #version = 1;

  constructor(pluralOf: (object: KubeObject) => string) {
    this.#pluralOf = pluralOf;
  }

  get objects(): KubeObject[] {
    return [...this.#objects.values()];
  }

  /** Stores an object, with what the API server would add. */
  put(object: KubeObject): KubeObject {
    const metadata = {
      uid: randomUUID(),
      generation: 1,
      ...object.metadata,
      resourceVersion: `${++this.#version}`,
    };
    const stored = { ...object, metadata };
    this.#objects.set(this.#keyOf(stored), stored);
    return stored;
  }

  find(object: KubeObject): KubeObject | undefined {
    return this.#objects.get(this.#keyOf(object));
  }

  listener: RequestListener = (request, response) => {
    const send = (code: number, body: object): void =>
      void response.writeHead(code, { "content-type": "application/json" }).end(JSON.stringify(body));
    this.#answer(request).then(
      body => send(200, body),
      (error: Error) => {
        const code = error instanceof StatusError ? error.code : 422;
        send(code, { apiVersion: "v1", kind: "Status", status: "Failure", code, message: error.message });
      },
    );
  };

  #keyOf(object: KubeObject): string {
    const { namespace = "", name } = object.metadata ?? {};
    return `${typeOf(object).group}/${this.#pluralOf(object)}/${namespace}/${name}`;
  }

  async #answer(request: IncomingMessage): Promise<object> {
    const { method = "GET", headers } = request;
    const { pathname, searchParams: query } = new URL(request.url!, "http://localhost");
    const [found, group = "", namespace, plural, name, subresource] =
      PATH.exec(decodeURIComponent(pathname)) ?? [];
    if (
      !found ||
      query.has("watch") ||
      (subresource && subresource !== "status") ||
      (!name && !["GET", "POST"].includes(method))
    )
      throw new StatusError(
        405,
        `reconcile() cannot answer ${method} ${pathname}. Test this with runModule().`,
      );
    const place = { collection: `${group}/${plural}`, namespace, name, subresource };
    if (method === "GET" && !name) return { metadata: {}, items: this.#list(place, query) };

    const body = JSON.parse((await text(request)) || "{}") as KubeObject;
    if (method === "POST")
      place.name = body.metadata?.name ?? `${body.metadata?.generateName}${this.#version}`;
    const key = `${place.collection}/${namespace ?? ""}/${place.name}`;
    const stored = this.#objects.get(key);
    const type = headers["content-type"] ?? "";
    const verb =
      ({ POST: "create", PUT: "replace", DELETE: "delete" } as const)[method] ??
      (type.includes("apply") ? "apply" : "patch");
    const mayCreate = verb === "create" || (verb === "apply" && !subresource);
    if (!stored && !mayCreate) throw new StatusError(404, `${plural} "${name}" not found`);
    if (method === "GET") return stored!;
    if (stored && verb === "create") throw new StatusError(409, `${plural} "${place.name}" already exists`);
    const version = body.metadata?.resourceVersion;
    if (stored && version && version !== stored.metadata?.resourceVersion)
      throw new StatusError(409, `${plural} "${name}" has been modified`);

    const object =
      verb === "delete" ? stored! : this.#changed(stored, written(stored, body, verb, type), place);
    if (query.has("dryRun")) return object;
    if (verb === "delete") this.#objects.delete(key);
    else this.#objects.set(key, object);
    const write: Write = {
      verb,
      kind: object.kind,
      name: place.name!,
      ...(namespace && { namespace }),
      ...(subresource && { subresource }),
      object,
    };
    this.writes.push({ write, manager: query.get("fieldManager") });
    return object;
  }

  #changed(
    stored: KubeObject | undefined,
    sent: KubeObject,
    { name, namespace, subresource }: Place,
  ): KubeObject {
    const next: KubeObject = subresource ? { ...stored!, status: sent.status } : sent;
    const { uid = randomUUID(), generation = 0 } = stored?.metadata ?? {};
    const isNewSpec = !stored || !isDeepStrictEqual(stored.spec, next.spec);
    const own = { uid, generation: generation + Number(isNewSpec), resourceVersion: `${++this.#version}` };
    return { ...next, metadata: { ...next.metadata, name, ...(namespace && { namespace }), ...own } };
  }

  #list({ collection, namespace }: Place, query: URLSearchParams): KubeObject[] {
    const [labels, fields] = ["labelSelector", "fieldSelector"].map(name => equalities(query.get(name)));
    const { "metadata.name": name, "metadata.namespace": where = namespace, ...others } = fields!;
    if (Object.keys(others).length > 0)
      throw new StatusError(400, "reconcile() selects by no field but the name and the namespace.");
    const scope = { group: "", version: "", kind: "", plural: "", namespace: where, name, labels };
    return [...this.#objects]
      .filter(([key, object]) => key.startsWith(`${collection}/`) && isCached(scope, object))
      .map(([, object]) => object);
  }
}

function equalities(selector: string | null): Record<string, string> {
  if (/[!( ]/.test(selector ?? ""))
    throw new StatusError(400, `reconcile() takes only key=value in a selector, not ${selector}.`);
  const pairs = (selector ?? "")
    .split(",")
    .filter(Boolean)
    .map(term => term.split(/==?/));
  return Object.fromEntries(pairs.map(([key = "", value = ""]) => [key, value]));
}

function written(
  stored: KubeObject | undefined,
  body: KubeObject,
  verb: Write["verb"],
  type: string,
): KubeObject {
  if (verb === "create" || verb === "replace") return body;
  if (type.includes("json-patch"))
    return jsonPatch.applyPatch(cloneJson(stored!), body as never, true).newDocument;
  return mergePatched(stored, body) as KubeObject;
}
