import type { ImageReference } from "@pepr/sdk";
import type { Inspector } from "./inspector.js";
import { ImageProblem } from "./problem.js";
import type { SecretName } from "./pull-secrets.js";
import type { ImageUse } from "./pod-images.js";

export interface Finding extends ImageUse {
  problem: Error;
}

/** They bound the requests that one Pod can cause. */
const MAX_IMAGES = 32;
const MAX_SECRETS = 32;

/** Looks at all of one Pod's images at once. */
export class PodImageCheck {
  readonly #inspector: Inspector;
  readonly #secrets: SecretName[];
  readonly #toInspect: (ImageUse & { parts: ImageReference })[] = [];
  readonly #refused: Finding[] = [];

  constructor(inspector: Inspector, uses: ImageUse[], secrets: SecretName[]) {
    this.#inspector = inspector;
    this.#secrets = secrets;
    for (const use of uses) {
      try {
        const parts = inspector.matching(use.image);
        if (parts) this.#toInspect.push({ ...use, parts });
      } catch (error) {
        this.#refused.push({ ...use, problem: error as Error });
      }
    }
    const count = new Set(this.#toInspect.map(({ image }) => image)).size;
    if (count > MAX_IMAGES || (count > 0 && secrets.length > MAX_SECRETS)) {
      const limits = `a Pod may have at most ${MAX_IMAGES} different images to check, and ${MAX_SECRETS} pull secrets`;
      this.#refused.push({ ...this.#toInspect[0]!, problem: new ImageProblem(limits) });
      this.#toInspect = [];
    }
  }

  /** By label. A tag that cannot be pinned is left out, for the validation to explain under its mode and exceptions. */
  async pinnedImages(): Promise<Map<string, string>> {
    const pins = this.#toInspect
      .filter(({ parts }) => !parts.digest)
      .map(async ({ label, image, parts }): Promise<[string, string]> => {
        return [label, `${image}@${await this.#inspector.resolve(parts, this.#secrets)}`];
      });
    const ends = await Promise.allSettled(pins);
    return new Map(ends.flatMap(end => (end.status === "fulfilled" ? [end.value] : [])));
  }

  async findings(): Promise<Finding[]> {
    const found = this.#toInspect.map(({ parts, ...use }) =>
      this.#inspect(parts).then(
        () => [],
        (problem: Error) => [{ ...use, problem }],
      ),
    );
    return [...this.#refused, ...(await Promise.all(found)).flat()];
  }

  async #inspect(image: ImageReference): Promise<void> {
    if (image.digest) return this.#inspector.check(image, image.digest, this.#secrets);
    const digest = await this.#inspector.resolve(image, this.#secrets);
    throw new ImageProblem(`it is not pinned to a digest; try again, or add @${digest}`);
  }
}
