import { setImmediate } from "node:timers/promises";
import { Credentials, findTarget, FluentDispatcher, type ConnectOptions, type Target } from "@pepr/sdk/host";
import { parseJson, readEvents, type WatchEvent } from "./watch-events.js";
import { isApiError } from "./api-error.js";
import type { ClusterClock } from "./clock.js";
import { discover, type DiscoveredResource } from "./discovery.js";
import {
  apiVersionOf,
  collectionPath,
  objectPath,
  type ClusterObject,
  type KindReference,
  type ListScope,
  type ObjectAddress,
  type Resource,
  type Transfer,
} from "./resource.js";
import { Transport, type CallOptions, type RequestOptions } from "./transport.js";

/** The first page is small, since nothing is known of its objects, which can have a megabyte each. */
const PAGE_SIZE = { first: 50, most: 500, least: 10 };
/** A page that is much larger outlives the young generation, and its garbage then piles up in the old one. */
const PAGE_BYTES = 1.5 * 2 ** 20;

export interface ReadOptions extends CallOptions {
  /** Such as `status` or `scale`. */
  subresource?: string;
}

export interface WriteOptions extends ReadOptions {
  dryRun?: boolean;
  /** Refuse unknown fields, as kubectl does. */
  strict?: boolean;
  /** Default `pepr`. */
  fieldManager?: string;
}

export interface DeleteOptions extends CallOptions {
  dryRun?: boolean;
  propagationPolicy?: "Background" | "Foreground" | "Orphan";
  /** The deletion fails with 409 unless these hold. */
  preconditions?: { uid?: string; resourceVersion?: string };
}

export interface ListOptions extends ListScope, Transfer, CallOptions {
  /** Lists the objects as they were at this resourceVersion. */
  exactVersion?: string;
  /**
   * For a caller that is slow, and needs each object once but no one moment. No page is fetched ahead, and
   * when the snapshot expires, the list goes on with the token that the server then offers.
   */
  outlastSnapshot?: boolean;
}

export type WatchOptions = ListScope &
  Transfer &
  CallOptions & { resourceVersion?: string; timeoutSeconds?: number };

export interface ListPage<T> {
  items: T[];
  /** The version of the snapshot, the same on every page. An aggregated API server may give none. */
  resourceVersion: string | undefined;
}

/** Connects with a kubeconfig or the pod's service account. Undefined when there are no credentials. */
export function connectCluster(options: ConnectOptions = {}): ClusterClient | undefined {
  const target = findTarget(options);
  return target && new ClusterClient(target);
}

/** Calls to one API server. Each failure is an `ApiError`; a write whose outcome is unknown is never repeated. */
export class ClusterClient {
  readonly contextName: string;
  readonly server: string;
  readonly clock: ClusterClock;
  /** Sends a module's `K8s` calls with the same credentials. */
  readonly dispatcher: FluentDispatcher;
  readonly #credentials: Credentials;
  readonly #transport: Transport;

  constructor(target: Target) {
    this.contextName = target.contextName;
    this.server = target.endpoint.server;
    this.#credentials = new Credentials(target);
    this.#transport = new Transport(target, this.#credentials);
    this.dispatcher = new FluentDispatcher(target.endpoint, this.#credentials);
    this.clock = this.#transport.clock;
  }

  /** Gets the credentials ahead of the first request, whose deadline would cut short a person who is logging in. */
  async logIn(): Promise<void> {
    await this.#credentials.current();
  }

  /** Any request that is answered with JSON. */
  async request<T = unknown>(options: RequestOptions): Promise<T> {
    const text = await this.#transport.text(options);
    return (text ? parseJson(text, options) : undefined) as T;
  }

  /** Any request that is answered with text. */
  requestText(options: RequestOptions): Promise<string> {
    return this.#transport.text(options);
  }

  /** The lines of an answer as they arrive, such as a pod's log. Silence is allowed unless `timeoutMs` is set. */
  async *stream(options: RequestOptions): AsyncGenerator<string> {
    for await (const lines of await this.#transport.lines({ timeoutMs: 0, ...options })) yield* lines;
  }

  /** Rejects with a 404 if the cluster does not serve the kind. */
  discover(reference: KindReference, options: CallOptions = {}): Promise<DiscoveredResource> {
    return discover(path => this.request({ ...options, path }), reference);
  }

  async get<T = ClusterObject>(resource: Resource, at: ObjectAddress, options: ReadOptions = {}): Promise<T> {
    return this.request({ ...options, path: objectPath(resource, at, options.subresource) });
  }

  /** Like `get`, but a missing object is undefined. */
  find<T = ClusterObject>(
    resource: Resource,
    at: ObjectAddress,
    options?: ReadOptions,
  ): Promise<T | undefined> {
    return this.get<T>(resource, at, options).catch(undefinedIfMissing);
  }

  /** Every object of one snapshot, fetched in pages. */
  async *list<T extends ClusterObject = ClusterObject>(
    resource: Resource,
    options: ListOptions = {},
  ): AsyncGenerator<T> {
    for await (const page of this.listPages<T>(resource, options)) yield* page.items;
  }

  async *listPages<T extends ClusterObject = ClusterObject>(
    resource: Resource,
    options: ListOptions = {},
  ): AsyncGenerator<ListPage<T>> {
    type Page = { items: T[] | null; metadata?: { resourceVersion?: string; continue?: string } };
    const { namespace, labelSelector, fieldSelector, exactVersion, outlastSnapshot } = options;
    let limit = options.pageSize ?? PAGE_SIZE.first;
    const start = exactVersion ? { resourceVersion: exactVersion, resourceVersionMatch: "Exact" } : {};
    const apiVersion = apiVersionOf(resource);
    const readPage = async (token?: string): Promise<Page> => {
      const request = {
        ...options,
        ...(options.metadataOnly && { accept: acceptAs("PartialObjectMetadataList") }),
        path: collectionPath(resource, namespace),
        query: { labelSelector, fieldSelector, limit, ...(token ? { continue: token } : start) },
      };
      const text = await this.#transport.text(request);
      const page = parseJson(text, request) as Page;
      if (!options.pageSize && page.items?.length) limit = pageSizeFor(text.length / page.items.length);
      return page;
    };
    const fetchPage = (token?: string): Promise<Page> =>
      readPage(token).catch((error: unknown) => {
        const offered = isApiError(error, 410) && (error.status as Page | undefined)?.metadata?.continue;
        if (!outlastSnapshot || !offered || offered === token) throw error;
        return fetchPage(offered);
      });

    let token: string | undefined;
    let ahead: Promise<Page> | undefined;
    do {
      const { items, metadata }: Page = await (ahead ?? fetchPage(token));
      token = metadata?.continue;
      // The server prepares the next page while the caller works on this one.
      ahead = token && !outlastSnapshot ? fetchPage(token) : undefined;
      ahead?.catch(() => {});
      if (ahead) await setImmediate();
      // Listed objects of built-in kinds come without these two.
      const typed = (items ?? []).map(item =>
        item.kind ? item : { apiVersion, kind: resource.kind, ...item },
      );
      yield { items: typed, resourceVersion: metadata?.resourceVersion };
    } while (token);
  }

  /** Resolves once the watch is open, to its events in batches. An ERROR event is thrown as an `ApiError`. */
  async watch<T = ClusterObject>(
    resource: Resource,
    options: WatchOptions,
  ): Promise<AsyncGenerator<WatchEvent<T>[]>> {
    const { namespace, labelSelector, fieldSelector, resourceVersion, timeoutSeconds } = options;
    const request: RequestOptions = {
      timeoutMs: 0,
      ...options,
      ...(options.metadataOnly && { accept: acceptAs("PartialObjectMetadata") }),
      path: collectionPath(resource, namespace),
      query: {
        watch: true,
        allowWatchBookmarks: true,
        labelSelector,
        fieldSelector,
        resourceVersion,
        timeoutSeconds,
      },
    };
    return readEvents(await this.#transport.lines(request), request);
  }

  async create<T extends ClusterObject>(
    resource: Resource,
    object: T,
    options: WriteOptions = {},
  ): Promise<T> {
    const path = options.subresource
      ? objectPath(resource, object.metadata ?? {}, options.subresource)
      : collectionPath(resource, object.metadata?.namespace);
    return this.request({ ...options, method: "POST", path, query: writeQuery(options), body: object });
  }

  /** A PUT. It fails with 409 if the object's `resourceVersion` is stale. */
  async replace<T extends ClusterObject>(
    resource: Resource,
    object: T,
    options: WriteOptions = {},
  ): Promise<T> {
    const path = objectPath(resource, object.metadata ?? {}, options.subresource);
    return this.request({ ...options, method: "PUT", path, query: writeQuery(options), body: object });
  }

  jsonPatch<T = ClusterObject>(
    resource: Resource,
    at: ObjectAddress,
    operations: readonly object[],
    options: WriteOptions = {},
  ): Promise<T> {
    return this.#patch(resource, at, "application/json-patch+json", operations, options);
  }

  mergePatch<T = ClusterObject>(
    resource: Resource,
    at: ObjectAddress,
    patch: object,
    options: WriteOptions = {},
  ): Promise<T> {
    return this.#patch(resource, at, "application/merge-patch+json", patch, options);
  }

  /** Server-side apply. `force` takes over fields that another manager owns. */
  apply<T extends ClusterObject>(
    resource: Resource,
    object: T,
    options: WriteOptions & { force?: boolean } = {},
  ): Promise<T> {
    const body = { apiVersion: apiVersionOf(resource), kind: resource.kind, ...object };
    return this.#patch(resource, object.metadata ?? {}, "application/apply-patch+yaml", body, options);
  }

  /** Resolves to whether the object existed. */
  async delete(resource: Resource, at: ObjectAddress, options: DeleteOptions = {}): Promise<boolean> {
    const { propagationPolicy, preconditions, dryRun } = options;
    const body = { propagationPolicy, preconditions, dryRun: dryRun ? ["All"] : undefined };
    const deletion = this.request({ ...options, method: "DELETE", path: objectPath(resource, at), body });
    return (await deletion.then(() => true, undefinedIfMissing)) ?? false;
  }

  /** Ends every connection. Requests in flight and later ones fail. */
  close(): void {
    this.#transport.close();
    this.#credentials.close();
  }

  async #patch<T>(
    resource: Resource,
    at: Partial<ObjectAddress>,
    contentType: string,
    body: unknown,
    options: WriteOptions & { force?: boolean },
  ): Promise<T> {
    const path = objectPath(resource, at, options.subresource);
    const query = { ...writeQuery(options), force: options.force || undefined };
    return this.request({ ...options, method: "PATCH", path, query, contentType, body });
  }
}

function pageSizeFor(objectBytes: number): number {
  return Math.max(PAGE_SIZE.least, Math.min(PAGE_SIZE.most, Math.floor(PAGE_BYTES / objectBytes)));
}

/** An aggregated API server that lacks this form sends whole objects. */
function acceptAs(kind: string): string {
  return `application/json;as=${kind};g=meta.k8s.io;v=v1, application/json`;
}

function writeQuery({ fieldManager = "pepr", dryRun, strict }: WriteOptions): RequestOptions["query"] {
  return { fieldManager, dryRun: dryRun ? "All" : undefined, fieldValidation: strict ? "Strict" : undefined };
}

function undefinedIfMissing(error: unknown): undefined {
  if (!isApiError(error, 404)) throw error;
  return undefined;
}
