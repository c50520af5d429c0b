import type { ClusterClient, DiscoveredResource, KindReference } from "@pepr/runtime";
import { EventRecorder } from "./events.js";

/** What the writes that the watcher makes for a module's callbacks share. */
export class Writer {
  readonly cluster: ClusterClient;
  /** `pepr-<uuid>`: the field manager, and the source of Events. */
  readonly name: string;
  readonly events: Pick<EventRecorder, "record">;
  readonly #resources = new Map<string, DiscoveredResource>();

  constructor(
    cluster: ClusterClient,
    name: string,
    events: Writer["events"] = new EventRecorder(cluster, name),
  ) {
    this.cluster = cluster;
    this.name = name;
    this.events = events;
  }

  /** A kind's plural and scope. A failure is not remembered, since a CRD can come later. */
  async resourceOf(kind: KindReference): Promise<DiscoveredResource> {
    const key = `${kind.group}/${kind.version}/${kind.kind}`;
    if (!this.#resources.has(key)) this.#resources.set(key, await this.cluster.discover(kind));
    return this.#resources.get(key)!;
  }
}
