import { childrenOf, type User } from "@pepr/engine";
import { lineageOf } from "@pepr/sdk/host";
import type { InputProblem, Manifest } from "../manifests/manifest.js";
import { groupKindOf, type KubeObject } from "../object.js";
import type { ReviewResult } from "../result.js";
import type { ImitatedApiServer } from "./api-server/imitation.js";
import { CRD } from "./kind-catalog.js";
import type { OfflineCluster } from "./offline-cluster.js";
import type { OfflineReviewer } from "./reviewer.js";
import type { Answer, ApiServer, Submission } from "./submission.js";
import { isForKind, untriedRules } from "./untried-rules.js";

export interface ManifestResult extends ReviewResult {
  manifest: Manifest;
  /** Only a recorded request can be a DELETE or a CONNECT. */
  operation: "CREATE" | "UPDATE" | "DELETE" | "CONNECT";
  /** Set for a recorded request. `recorded` is what this module answered then, if that is known. */
  replay?: {
    kind: string;
    namespace?: string;
    name: string;
    subresource?: string;
    user: string;
    recorded?: "allowed" | "denied";
  };
  /** The object as the first mutation got it. */
  sent: KubeObject;
  /** The manifest's own object, when this is the result for one that a controller would create from it. */
  templateOf?: KubeObject;
  /** Why a cluster's verdict could differ. */
  notes: string[];
}

interface Parts {
  cluster: OfflineCluster;
  reviewer: OfflineReviewer;
  imitation: ImitatedApiServer;
  server: ApiServer;
}

interface Input {
  user?: User;
  cached?: Iterable<KubeObject>;
  old?: Iterable<KubeObject>;
}

/** The kinds that bear on the admission of others, in the order in which a cluster needs them. */
export const PREREQUISITE_KINDS = [
  "Namespace",
  CRD,
  "ServiceAccount",
  "LimitRange",
  "PriorityClass.scheduling.k8s.io",
  "RuntimeClass.node.k8s.io",
  "StorageClass.storage.k8s.io",
  "IngressClass.networking.k8s.io",
];

const rankOf = (object: KubeObject): number => PREREQUISITE_KINDS.indexOf(groupKindOf(object));

/** Sends manifests to an API server as if all were applied together. */
export class ManifestRunner {
  readonly problems: InputProblem[] = [];
  readonly #parts: Parts;
  readonly #input: Input;
  /** As JSON, by address. */
  readonly #old = new Map<string, Buffer>();
  readonly #updated = new Set<string>();

  constructor(parts: Parts, input: Input) {
    this.#parts = parts;
    this.#input = input;
  }

  /** How many of the old objects have had no new version. */
  get unmatchedOld(): number {
    return this.#old.size - this.#updated.size;
  }

  /** Reports the results in the order of the manifests. */
  async run(manifests: Iterable<Manifest>, report: (result: ManifestResult) => void): Promise<void> {
    const { cluster, server } = this.#parts;
    const prerequisites = await this.#fillCluster(manifests);
    // These go first, since other objects meet a Namespace as the module has mutated it.
    const early = new Map<number, ManifestResult[]>();
    for (const [position, manifest] of prerequisites.sort(
      ([, a], [, b]) => rankOf(a.object) - rankOf(b.object),
    )) {
      const results = await this.#try(manifest);
      early.set(position, results);
      if (!results[0]) continue;
      cluster.keep(results[0].object);
      await server.store(results[0].object);
    }
    let position = 0;
    for (const manifest of manifests)
      (early.get(position++) ?? (await this.#try(manifest))).forEach(one => report(one));
  }

  /** Resolves to the manifests of the kinds that bear on others, with their positions. */
  async #fillCluster(manifests: Iterable<Manifest>): Promise<[number, Manifest][]> {
    const { cluster, reviewer, imitation, server } = this.#parts;
    const { cached = [], old = [] } = this.#input;
    const prerequisites: [number, Manifest][] = [];
    const stored: KubeObject[] = [];
    for (const objects of [cached, old])
      for (const object of objects) if (rankOf(object) >= 0) stored.push(object);
    let position = 0;
    for (const manifest of manifests) {
      if (rankOf(manifest.object) >= 0) prerequisites.push([position, manifest]);
      position++;
    }
    for (const object of [...stored, ...prerequisites.map(([, { object }]) => object)])
      cluster.kinds.learn(object);

    const cachedKinds = new Set(reviewer.caches.map(({ kind }) => kind));
    const keep = (object: KubeObject): void => {
      if (cachedKinds.has(object.kind) || rankOf(object) >= 0)
        cluster.keep(imitation.read(cluster.place(object)));
    };
    for (const object of cached) keep(object);
    for (const object of old) {
      keep(object);
      if (object.metadata?.name) this.#old.set(this.#addressOf(object), Buffer.from(JSON.stringify(object)));
    }
    for (const { object } of cachedKinds.size > 0 ? manifests : prerequisites.map(([, one]) => one))
      keep(object);
    for (const object of stored.sort((a, b) => rankOf(a) - rankOf(b)))
      await server.store(cluster.place(object));
    return prerequisites;
  }

  async #try(manifest: Manifest): Promise<ManifestResult[]> {
    const { cluster, reviewer } = this.#parts;
    const results: ManifestResult[] = [];
    const hasRules = (kind: string): boolean => {
      const [name = "", ...group] = kind.split(".");
      return reviewer.bindings.some(one => isForKind(one, { kind: name, group: group.join(".") }));
    };
    const submit = async (submission: Submission, templateOf?: KubeObject): Promise<void> => {
      const { stored, refusal, ...answer } = await this.#submit(submission);
      if (refusal) {
        const what = templateOf ? `the ${submission.object.kind} that comes of this` : "this";
        const message = `The API server refuses ${what}: ${refusal}`;
        return void this.problems.push({ file: manifest.file, line: manifest.line, message });
      }
      const notes = [...((!templateOf && manifest.notes) || []), ...answer.notes];
      const operation = submission.old ? "UPDATE" : "CREATE";
      if (!templateOf || !answer.allowed || hasRules(groupKindOf(stored)))
        results.push({ ...answer, manifest, operation, notes, ...(templateOf && { templateOf }) });
      if (!lineageOf(groupKindOf(stored)).slice(1).some(hasRules)) return;
      for (const child of childrenOf(stored))
        if (lineageOf(groupKindOf(child.object)).some(hasRules))
          await submit(child, templateOf ?? answer.sent);
    };

    const address = this.#addressOf(manifest.object);
    const old = this.#old.get(address);
    if (old) this.#updated.add(address);
    await submit({
      object: cluster.place(manifest.object),
      old: old && cluster.place(JSON.parse(old.toString()) as KubeObject),
      user: this.#input.user,
    });
    const denial = results.find(({ allowed }) => !allowed);
    if (!denial || !manifest.kustomization) return results;
    // A patch may supply just what the rule asks for.
    const message =
      `${manifest.kustomization} changes this, so pipe in \`kustomize build\` for a verdict. ` +
      `As it is written, it fails: ${denial.messages.join("; ")}`;
    this.problems.push({ file: manifest.file, line: manifest.line, message });
    return [];
  }

  async #submit(submission: Submission): Promise<Answer> {
    const { cluster, reviewer, imitation, server } = this.#parts;
    const { object, old } = submission;
    // The caches do not have this write yet.
    const answer = await cluster.without(object, () => server.submit(submission), old && imitation.read(old));
    if (!answer.refusal)
      answer.notes.push(...untriedRules(answer, old ? "UPDATE" : "CREATE", reviewer.bindings, cluster));
    return answer;
  }

  #addressOf(object: KubeObject): string {
    const { namespace = "", name } = this.#parts.cluster.place(object).metadata!;
    return `${groupKindOf(object)}/${namespace}/${name ?? ""}`;
  }
}
