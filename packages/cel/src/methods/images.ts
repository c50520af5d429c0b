// `sdk.image`, which CEL has no function for.
import { IMAGE_GRAMMAR } from "@pepr/sdk/host";
import { and, call, either, equals, ifElse, literal, not, or } from "../expression/build.js";
import type { Expr } from "../expression/nodes.js";
import { termOf } from "../evaluate/coercion.js";
import type { Run } from "../evaluate/run.js";
import { choose, constant, isText, record, text, UNDEFINED, type Value } from "../evaluate/values.js";

/** All that follows the registry. */
const NAME = `${IMAGE_GRAMMAR.repository}(?::${IMAGE_GRAMMAR.tag})?(?:@${IMAGE_GRAMMAR.digest})?$`;
const DOCKER_HUB = literal("docker.io");

export function imageOf(run: Run, value: Value): Value {
  return run.cases(value, leaf => {
    if (leaf.type === "mutable")
      return run.giveUp("an image that can change, and may be malformed", "Write it into the source.");
    return isText(leaf) ? partsOf(run, termOf(run, leaf)) : run.throwIf();
  });
}

function partsOf(run: Run, reference: Expr): Value {
  const fits = (pattern: string): Expr => call("matches", reference, literal(pattern));
  const found = (within: Expr, pattern: string): Expr => call("find", within, literal(pattern));
  const isLonger = (term: Expr, most: number): Expr => call(">", call("size", term), literal(most));

  const hasHost = fits("^(?:localhost|[^/@]*[.:A-Z][^/@]*)/");
  const host = found(reference, "^[^/]*");
  const registry = ifElse(and(hasHost, not(equals(host, literal("index.docker.io")))), host, DOCKER_HUB);
  const afterHost = call("substring", reference, call("+", call("size", host), literal(1)));
  const path = found(ifElse(hasHost, afterHost, reference), "^[^:@]*");
  const isOfficial = and(equals(registry, DOCKER_HUB), not(call("contains", path, literal("/"))));
  const repository = ifElse(isOfficial, call("concatText", literal("library/"), path), path);
  const hasDigest = call("contains", reference, literal("@"));

  const isWellFormed = either(
    hasHost,
    fits(`^${IMAGE_GRAMMAR.registry}/${NAME}`),
    and(fits(`^${NAME}`), not(fits(`^${IMAGE_GRAMMAR.id}$`))),
  );
  // The repository is costly to take out, so a name that is short even with `library/` is not measured further.
  const { maxLength, maxRepositoryLength } = IMAGE_GRAMMAR;
  const isTooLong = and(
    isLonger(reference, maxRepositoryLength - "library/".length),
    or(isLonger(reference, maxLength), isLonger(repository, maxRepositoryLength)),
  );
  run.throwIf(or(not(isWellFormed), isTooLong));
  return record({
    registry: text(registry),
    repository: text(repository),
    tag: choose(
      fits("^[^@]*:[^/:@]*(?:@|$)"),
      text(found(found(reference, "^[^@]*"), "[^:]*$")),
      choose(hasDigest, UNDEFINED, constant("latest")),
    ),
    digest: choose(hasDigest, text(found(reference, "[^@]*$")), UNDEFINED),
  });
}
