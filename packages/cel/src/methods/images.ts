// `sdk.image`, which CEL has no function for.
import { and, call, either, equals, ifElse, literal, not, or } from "../expression/build.js";
import type { Expr } from "../expression/nodes.js";
import { termOf } from "../evaluate/coercion.js";
import { isText } from "../evaluate/operators.js";
import type { Run } from "../evaluate/run.js";
import { choose, constant, record, text, UNDEFINED, type Value } from "../evaluate/values.js";

const HOST_PART = "[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?";
const REGISTRY = `(?:${HOST_PART}(?:\\.${HOST_PART})*|\\[[a-fA-F0-9:]+\\])(?::[0-9]+)?`;
const PATH_PART = "[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*";
const DIGEST = "sha(?:256:[a-f0-9]{64}|384:[a-f0-9]{96}|512:[a-f0-9]{128})";
const NAME = `${PATH_PART}(?:/${PATH_PART})*(?::\\w[\\w.-]{0,127})?(?:@${DIGEST})?$`;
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
    fits(`^${REGISTRY}/${NAME}`),
    and(fits(`^${NAME}`), not(fits("^[a-f0-9]{64}$"))),
  );
  // The first test of the length spares every usual name the second.
  const isTooLong = and(isLonger(reference, 247), or(isLonger(reference, 1000), isLonger(repository, 255)));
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
