// What the SDK gives a callback. To add a function, add an entry here and a row in `test/methods.ts`.
import { call, literal, read, select, TRUE } from "../expression/build.js";
import { nullish, truthy } from "../evaluate/coercion.js";
import { iterable, newList } from "../evaluate/lists.js";
import { listOver } from "../evaluate/request-values.js";
import type { Run } from "../evaluate/run.js";
import { shapeNamed } from "../evaluate/shapes.js";
import { constant, native, opaque, UNDEFINED, type Leaf, type Value } from "../evaluate/values.js";
import { imageOf } from "./images.js";
import { quantityOf } from "./quantities.js";

const CONTAINER_LISTS = ["containers", "initContainers", "ephemeralContainers"];

export const SDK_FUNCTIONS: Record<string, (run: Run, args: Value[]) => Value> = {
  "sdk.quantity": (run, [value = UNDEFINED]) => quantityOf(run, value),
  "sdk.image": (run, [value = UNDEFINED]) => imageOf(run, value),
  "sdk.containers": (run, [request = UNDEFINED, type = UNDEFINED]) => {
    const spec = run.member(run.member(request, constant("Raw")), constant("spec"));
    const listOf = (key: Value): Value => {
      const found = run.branch(
        nullish(spec),
        () => UNDEFINED,
        () => run.member(spec, key),
      );
      return run.branch(
        nullish(found),
        () => newList(run, []),
        () => found,
      );
    };
    return run.branch(
      truthy(type),
      () => listOf(type),
      () =>
        run.cases(
          spec,
          leaf =>
            allContainers(run, leaf) ??
            joined(
              run,
              CONTAINER_LISTS.map(key => listOf(constant(key))),
            ),
        ),
    );
  },
};

export function sdkFunction(run: Run, name: string): Leaf {
  const known = SDK_FUNCTIONS[name];
  return known
    ? native(args => known(run, args))
    : opaque(name, "Move the effect to a Watch or a rule of its own.");
}

/** For a real Pod, one range, so that a rule has one loop and not three. */
function allContainers(run: Run, spec: Leaf): Value | undefined {
  if (nullish(spec) === TRUE) return newList(run, []);
  if (spec.type !== "object" || !spec.shape.hasContainers || spec.guard !== TRUE || spec.without)
    return undefined;
  const ranges = CONTAINER_LISTS.map(key => read(select(spec.place, key), literal([])));
  // An ephemeral container has every field of the others.
  const list = listOver(
    ranges.reduce((a, b) => call("concatLists", a, b)),
    shapeNamed("core.v1.EphemeralContainer"),
  );
  return newList(run, list.segments);
}

function joined(run: Run, lists: Value[]): Value {
  return newList(
    run,
    lists.flatMap(list => iterable(run, list).segments),
  );
}
