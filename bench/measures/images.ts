import { ok } from "node:assert";
import { join } from "node:path";
import { TestRegistry } from "../../packages/policies/test/registry.js";
import type { Figure } from "../rig/figures.js";
import { sendOnce } from "../rig/load.js";
import { effectOf, podReview } from "../rig/reviews.js";
import type { Rig } from "../rig/rig.js";
import { reviewRequest } from "./admission.js";
import { compare } from "./growth.js";

const LIBRARY = join(import.meta.dirname, "../../packages/policies/dist/index.js");
const IDLE = `import { a, Capability } from "pepr";
  export const images = new Capability({ name: "images", description: "" });
  images.When(a.Pod).IsCreatedOrUpdated().Mutate(() => {}).Validate(request => request.Approve());`;

/** What `verifyImages` adds to a Pod's two reviews, when its three images are in the cache. */
export async function images(rig: Rig): Promise<Figure[]> {
  const registry = await new TestRegistry().start();
  try {
    const keys = [await registry.newKey("bench")];
    const [tagged, pinned] = [podReview(), podReview()];
    const containersOf = ({ request }: typeof tagged): { name: string; image?: string }[] => [
      ...request.object.spec!.initContainers!,
      ...request.object.spec!.containers,
    ];
    for (const [index, container] of containersOf(tagged).entries()) {
      const digest = await registry.push(`${container.name}:1`);
      await registry.sign(`${container.name}@${digest}`, "bench", "bundle");
      container.image = registry.at(`${container.name}:1`);
      containersOf(pinned)[index]!.image = `${container.image}@${digest}`;
    }

    const options = { match: [registry.host], connections: { [registry.host]: { plainHttp: true } }, keys };
    const source = `import { verifyImages } from ${JSON.stringify(LIBRARY)};
      export const images = verifyImages(${JSON.stringify(options)});`;
    const verifying = await rig.serve(await rig.build(rig.ours, "images", { name: "verifying", source }));
    const idle = await rig.serve(await rig.build(rig.ours, "images", { name: "idle", source: IDLE }));

    const { body } = await sendOnce(verifying, reviewRequest("mutate", tagged));
    ok(JSON.stringify(effectOf(tagged, String(body))).includes("@sha256:"), "The mutation pinned nothing.");

    const costsOf = (request: Buffer): Promise<Figure["samples"]> =>
      compare([
        { name: "ours", server: verifying, request },
        { name: "empty callbacks", server: idle, request },
      ]);
    const pinning = await costsOf(reviewRequest("mutate", tagged));
    const checking = await costsOf(reviewRequest("validate", pinned));
    const extra = (samples: Figure["samples"], round: number): number =>
      samples.ours![round]! - samples["empty callbacks"]![round]!;
    const added = pinning.ours!.map((_, round) => extra(pinning, round) + extra(checking, round));
    return [
      { name: "verifyImages, cached: mutate", unit: "µs", samples: pinning },
      { name: "verifyImages, cached: validate", unit: "µs", samples: checking },
      {
        name: "verifyImages, cached: added to both",
        unit: "µs",
        samples: { ours: added },
        target: { atMost: 1000 },
      },
    ];
  } finally {
    registry.stop();
  }
}
