import type { ClusterClient } from "./client.js";
import { Informer, type InformerOptions } from "./informer.js";
import type { ShownMetadata } from "./packed-object.js";
import type { Projection } from "./projection.js";
import type { ClusterObject, KindReference, ListScope } from "./resource.js";

/** Shares one informer among all who ask for the same kind and scope. */
export class Informers {
  readonly #client: ClusterClient;
  readonly #options: InformerOptions;
  readonly #informers = new Map<string, Informer>();
  #isStopped = false;

  constructor(client: ClusterClient, options: InformerOptions) {
    this.#client = client;
    this.#options = options;
  }

  /** The informer for a kind and scope. The first call starts it. */
  get<T extends ClusterObject = ClusterObject>(
    kind: KindReference,
    scope: ListScope = {},
    projection?: Projection,
  ): Informer<T> {
    return this.#shared(kind, scope, { projection }) as unknown as Informer<T>;
  }

  /** One that packs its objects once they are many. It is not shared with `get`, whose users need them whole. */
  packing(kind: KindReference, scope: ListScope, shown: ShownMetadata): Informer {
    return this.#shared(kind, scope, { packing: shown });
  }

  stop(): void {
    this.#isStopped = true;
    for (const informer of this.#informers.values()) informer.stop();
  }

  #shared(
    kind: KindReference,
    scope: ListScope,
    { projection, packing }: { projection?: Projection; packing?: ShownMetadata },
  ): Informer {
    const parts = [
      kind.group,
      kind.version,
      kind.kind,
      scope.namespace,
      scope.labelSelector,
      scope.fieldSelector,
      projection?.name,
      packing,
    ];
    const key = JSON.stringify(parts.map(part => part ?? ""));
    let informer = this.#informers.get(key);
    if (!informer) {
      informer = new Informer(this.#client, kind, scope, { ...this.#options, packing }, projection);
      this.#informers.set(key, informer);
      if (this.#isStopped) informer.stop();
    }
    return informer;
  }
}
