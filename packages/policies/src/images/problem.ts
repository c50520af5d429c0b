/** Why an image cannot be admitted, in words for the Pod's author. They never hold a credential. */
export class ImageProblem extends Error {}

/** The registry gave no answer about the image, as opposed to a bad one. */
export class Unreachable extends ImageProblem {
  constructor(host: string, cause: string) {
    super(`the registry ${host} is unreachable (${cause})`);
  }
}
