import { IMAGE_GRAMMAR } from "./image-grammar.js";

const whole = (pattern: string): RegExp => new RegExp(`^${pattern}$`);
const REGISTRY = whole(IMAGE_GRAMMAR.registry);
const REPOSITORY = whole(IMAGE_GRAMMAR.repository);
const TAG = whole(IMAGE_GRAMMAR.tag);
const DIGEST = whole(IMAGE_GRAMMAR.digest);
const ID = whole(IMAGE_GRAMMAR.id);
const { maxLength: MAX_LENGTH, maxRepositoryLength: MAX_REPOSITORY_LENGTH } = IMAGE_GRAMMAR;
const DOCKER_HUB = "docker.io";

/**
 * The parts of an image's name, as a container runtime resolves them.
 * @example const { registry, tag }: ImageReference = sdk.image("nginx:1.27");
 */
export interface ImageReference {
  /** The host, with its port if it has one. It is `docker.io` for a name with no host. */
  registry: string;
  /** The path within the registry, such as `library/nginx`. */
  repository: string;
  /** It is `latest` for a name with no tag and no digest, and undefined for a name with only a digest. */
  tag?: string;
  /** Such as `sha256:…`. If there is one, the runtime ignores the tag. */
  digest?: string;
}

/**
 * Reads an image's name as a container runtime does, so `nginx` is `library/nginx` on `docker.io`. A name that no runtime could pull throws.
 * @example const isOurs = sdk.image(container.image).registry === "registry.example.com";
 */
export function image(reference: string | undefined): ImageReference {
  const refuse = (reason: string): never => {
    const shown = typeof reference === "string" ? JSON.stringify(reference.slice(0, 200)) : String(reference);
    throw new RangeError(
      `${shown} is not the name of an image: ${reason}. Write it like registry.example.com/team/app:1.2.`,
    );
  };
  if (typeof reference !== "string") return refuse("it is not text");
  if (reference.length > MAX_LENGTH) refuse(`it has more than ${MAX_LENGTH} characters`);
  if (ID.test(reference)) refuse("it is an image's ID");

  const [tagged, digest] = cut(reference, "@");
  const [first, rest] = cut(tagged, "/");
  const hasHost = rest !== undefined && (first === "localhost" || /[.:A-Z]/.test(first));
  const [path, tag] = cut(hasHost ? rest : tagged, ":");
  const registry = hasHost && first !== "index.docker.io" ? first : DOCKER_HUB;
  const repository = registry === DOCKER_HUB && !path.includes("/") ? `library/${path}` : path;

  if (!REGISTRY.test(registry)) refuse("its registry is not a host with an optional port");
  if (repository.length > MAX_REPOSITORY_LENGTH)
    refuse(`its repository has more than ${MAX_REPOSITORY_LENGTH} characters`);
  if (!REPOSITORY.test(repository))
    refuse("its repository must be lower-case letters and digits, with separators between them");
  if (tag !== undefined && !TAG.test(tag))
    refuse("its tag must be 1 to 128 letters, digits, underscores, dots and hyphens");
  if (digest !== undefined && !DIGEST.test(digest))
    refuse("its digest must be like sha256: and 64 lower-case hexadecimal digits");
  return { registry, repository, tag: tag ?? (digest ? undefined : "latest"), digest };
}

function cut(text: string, separator: string): [before: string, after?: string] {
  const index = text.indexOf(separator);
  return index < 0 ? [text] : [text.slice(0, index), text.slice(index + 1)];
}
