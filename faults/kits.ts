import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import type { Findings } from "./findings.js";
import { within } from "./stage.js";
import type { Workload } from "./workload.js";

const KITS = "/apis/faults.example.com/v1/namespaces/kits/kits";
const OLD_KITS = KITS.replace("/v1/", "/v1beta1/");
const PARTS = "/api/v1/namespaces/parts/secrets";
const STEP_EVERY_MS = 250;
const PATIENCE_MS = 120_000;
/** Each name is used for a while and then never again, so that no later step can mend what an earlier one left. */
const NAMES_IN_USE = 3;
const STEPS_PER_NAME = 8;
const ACTIONS = [
  "create",
  "create",
  "convert",
  "convert",
  "edit",
  "unlabel",
  "delete",
  "spoil",
  "lose",
] as const;
/** The first has a name that a Kit asks for. The second is a copy of a generated object, with its marks. */
const FOREIGN = ["standing-taken", "copied"];

/**
 * Users of a custom resource with two versions, for which the module generates Secrets in another namespace.
 * Each check needs only the cluster's present state, so it holds across a restore of etcd.
 */
export class KitTrials {
  readonly counts = { kitWrites: 0, conversions: 0, drifts: 0, generatedAtEnd: 0 };
  readonly #request: Workload["request"];
  readonly #findings: Findings;
  readonly #seed: number;
  #foreign = "";
  #loop: Promise<void> | undefined;
  #isOver = false;

  constructor(workload: Workload, findings: Findings, seed: number) {
    this.#request = workload.request.bind(workload);
    this.#findings = findings;
    this.#seed = seed;
  }

  async start(): Promise<void> {
    for (const name of ["kits", "parts"])
      await this.#request("POST", "/api/v1/namespaces", { metadata: { name } });
    await this.#request("POST", PARTS, { metadata: { name: FOREIGN[0] }, stringData: { part: "foreign" } });
    await within(PATIENCE_MS, async () => {
      await Promise.all([this.#create("standing", ["own", "taken"]), this.#create("original", ["a"])]);
      const { labels, annotations } = (await this.#request("GET", `${PARTS}/original-a`)).body.metadata;
      return labels && this.#request("POST", PARTS, { metadata: { name: FOREIGN[1], labels, annotations } });
    });
    this.#foreign = await this.#foreignState();
    await this.#request("DELETE", `${KITS}/original`);

    const step = fc.record({
      action: fc.constantFrom(...ACTIONS),
      offset: fc.nat(NAMES_IN_USE - 1),
      parts: fc.subarray(["a", "b", "c"], { minLength: 1 }),
    });
    const steps = fc.sample(step, { seed: this.#seed, numRuns: 1009, unbiased: true });
    this.#loop = (async () => {
      for (let serial = 0; !this.#isOver; serial++, await sleep(STEP_EVERY_MS)) {
        const { action, offset, parts } = steps[serial % steps.length]!;
        const first = Math.floor(serial / STEPS_PER_NAME);
        await this.#take(action, `kit${first + offset}`, parts);
        // Most Kits go in the end, so that a long run stays small.
        if (serial % STEPS_PER_NAME === 0 && first % 10 !== 0)
          await this.#request("DELETE", `${KITS}/kit${first - 2}`);
      }
    })();
  }

  async finish(): Promise<void> {
    this.#isOver = true;
    await this.#loop;
    let difference = "the objects cannot be read";
    if (!(await within(PATIENCE_MS, async () => !(difference = await this.#difference()))))
      this.#findings.add("generate", difference);
    const foreign = await this.#foreignState();
    if (foreign !== this.#foreign || foreign.includes("missing"))
      this.#findings.add("foreign", `the foreign objects were ${this.#foreign}, and are ${foreign}`);
  }

  async #take(action: (typeof ACTIONS)[number], name: string, parts: string[]): Promise<void> {
    const [kit, part] = [`${KITS}/${name}`, `${PARTS}/${name}-${parts[0]}`];
    if (action === "convert") return this.#editInOldVersion(name, parts);
    const { status } = await {
      create: () => this.#create(name, parts),
      edit: () => this.#request("PATCH", kit, { spec: { parts } }),
      unlabel: () => this.#request("PATCH", kit, { metadata: { labels: null } }),
      delete: () => this.#request("DELETE", kit),
      spoil: () => this.#request("PATCH", part, { stringData: { part: "spoilt" } }),
      lose: () => this.#request("DELETE", part),
    }[action]();
    if (status === 200 || status === 201)
      this.counts[action === "spoil" || action === "lose" ? "drifts" : "kitWrites"]++;
  }

  #create(name: string, parts: string[]): ReturnType<Workload["request"]> {
    const metadata = { name, labels: { wanted: "yes" } };
    return this.#request("POST", KITS, {
      apiVersion: "faults.example.com/v1",
      kind: "Kit",
      metadata,
      spec: { parts, note: `of ${name}` },
    });
  }

  /** As an old client would: it reads the whole object, and writes all of it back. */
  async #editInOldVersion(name: string, parts: string[]): Promise<void> {
    const old = await this.#request("GET", `${OLD_KITS}/${name}`);
    if (old.status !== 200) return;
    const written = await this.#request("PUT", `${OLD_KITS}/${name}`, {
      ...old.body,
      spec: { list: parts.join() },
    });
    const { status, body } = await this.#request("GET", `${KITS}/${name}`);
    if (written.status !== 200 || status !== 200) return;
    this.counts.conversions++;
    const isThatWrite = body.metadata.resourceVersion === written.body.metadata.resourceVersion;
    if (body.spec.note !== `of ${name}` || (isThatWrite && String(body.spec.parts) !== parts.join()))
      this.#findings.add(
        "conversion",
        `${name} was written with ${parts.join()}, and has ${JSON.stringify(body.spec)}`,
      );
  }

  /** Empty if the Secrets are those that the Kits ask for. */
  async #difference(): Promise<string> {
    const [kits, secrets] = await Promise.all([
      this.#request("GET", `${KITS}?labelSelector=wanted`),
      this.#request("GET", PARTS),
    ]);
    const isGenerated = (entry: string): boolean => !FOREIGN.includes(entry.split("=")[0]!);
    const wanted: string[] = kits.body.items
      .flatMap(({ metadata, spec }) => spec.parts.map(part => `${metadata.name}-${part}=${part}`))
      .filter(isGenerated);
    const found: string[] = secrets.body.items
      .map(({ metadata, data }) => `${metadata.name}=${atob(data?.part ?? "")}`)
      .filter(isGenerated);
    this.counts.generatedAtEnd = found.length;
    return [
      ...wanted.filter(one => !found.includes(one)).map(one => `${one} is missing`),
      ...found.filter(one => !wanted.includes(one)).map(one => `${one} should not exist`),
    ].join(", ");
  }

  async #foreignState(): Promise<string> {
    const replies = await Promise.all(FOREIGN.map(name => this.#request("GET", `${PARTS}/${name}`)));
    return replies
      .map(({ body: { metadata } }) =>
        metadata?.uid ? `${metadata.uid}@${metadata.resourceVersion}` : "missing",
      )
      .join();
  }
}
