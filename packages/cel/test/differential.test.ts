import { afterEach, expect, it, vi } from "vitest";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { GLOBAL_FUNCTIONS } from "../src/methods/globals.js";
import { ARRAY_METHODS, MAP_METHODS, SET_METHODS } from "../src/methods/lists.js";
import { QUANTITY_METHODS } from "../src/methods/quantities.js";
import { REGEXP_METHODS } from "../src/methods/regexps.js";
import { SDK_FUNCTIONS } from "../src/methods/sdk.js";
import { STRING_METHODS } from "../src/methods/strings.js";
import { denying } from "./compiling.js";
import { METHODS } from "./methods.js";
import { objectsOf } from "./objects.js";
import { RULES_AT_ONCE, useOracle, WITH_POLICIES } from "./oracle.js";
import { CONSTANTS, rulesOf } from "./rules.js";

const PAIRS = Number(process.env.PEPR_CEL_PAIRS ?? 2000);
const SEED = Number(process.env.PEPR_CEL_SEED ?? 1);
const OBJECTS = 40;

it("has a row for each method that the compiler knows", () => {
  const tables = [
    STRING_METHODS,
    ARRAY_METHODS,
    SET_METHODS,
    MAP_METHODS,
    REGEXP_METHODS,
    QUANTITY_METHODS,
    GLOBAL_FUNCTIONS,
    SDK_FUNCTIONS,
  ];
  const names = tables.flatMap(Object.keys);
  expect(names.filter(name => !METHODS.some(([test]) => test.includes(`${name}(`)))).toEqual([]);
});

describeWithCluster(
  "compiled rules, on a real API server",
  cluster => {
    const compare = useOracle(cluster);
    afterEach(() => vi.restoreAllMocks());

    async function generatedRun(stopsAtFault = false) {
      const total = { faults: [], pairs: 0, skipped: 0, exact: 0 };
      for (let round = 0; total.pairs < PAIRS && total.faults.length < (stopsAtFault ? 1 : 20); round++) {
        const [kind, seed] = [round % 2 === 0 ? "Pod" : "Widget", SEED * 10_000 + round];
        const result = await compare(
          kind,
          rulesOf(kind, RULES_AT_ONCE, seed),
          objectsOf(kind, OBJECTS, seed),
          CONSTANTS,
        );
        total.faults.push(
          ...new Map(result.faults.map(fault => [fault.split("\n  object")[0], fault])).values(),
        );
        for (const key of ["pairs", "skipped", "exact"]) total[key] += result[key];
      }
      return total;
    }

    it("agree with their callbacks, for each method", async () => {
      const preamble =
        "const c = r.Raw.spec.containers[0]; const text = c.workingDir ?? r.Raw.metadata.annotations?.a ?? '';";
      const before = `${CONSTANTS}\nconst GIBI = sdk.quantity("1Gi");`;
      const grades = [];
      for (let start = 0; start < METHODS.length; start += RULES_AT_ONCE) {
        const bodies = METHODS.slice(start, start + RULES_AT_ONCE).map(([test]) => preamble + denying(test));
        const { faults, pairs, rules } = await compare(
          "Pod",
          bodies,
          objectsOf("Pod", Math.max(60, PAIRS / 200), SEED),
          before,
        );
        expect(faults.slice(0, 5)).toEqual([]);
        expect(pairs).toBeGreaterThan(30 * bodies.length);
        grades.push(...rules.map(({ grade }, at) => [METHODS[start + at][0], grade]));
      }
      expect(grades).toEqual(METHODS);
    });

    it(
      "never skip a call that matters, and give the verdict where they are exact",
      { timeout: Math.max(120_000, PAIRS * 30) },
      async () => {
        const { faults, pairs, skipped, exact } = await generatedRun();
        console.info({ pairs, skipped, exact });
        expect(faults).toEqual([]);
        // A compiler that knew nothing would have no fault either.
        expect(skipped).toBeGreaterThan(pairs / 6);
        expect(exact).toBeGreaterThan(pairs / 4);
      },
    );

    it("are found out if the compiler has a bug", async () => {
      vi.spyOn(ARRAY_METHODS, "every").mockImplementation(ARRAY_METHODS.some);
      expect((await generatedRun(true)).faults).not.toEqual([]);
    });

    it("read an item of a list whatever its type is", async () => {
      const widget = (items: unknown[]) => ({ ...objectsOf("Widget", 1, SEED)[0], spec: { items } });
      const objects = [
        [1, 1.5],
        [1.5, 1],
        ["a", 1e21],
        [null, "a"],
        [[], {}],
      ].map(widget);
      const bodies = [
        "o.spec.items[1] === 1.5",
        "o.spec.items.at(-1)",
        "o.spec.items.find(x => x) > 1",
        "o.spec['items'].some(x => x === 1.5)",
      ].map(test => denying(test));
      expect(await compare("Widget", bodies, objects)).toMatchObject({ faults: [], pairs: 20 });
    });

    it("send a huge object to the webhook, and do not fail on it", async () => {
      const bodies = [
        "o.spec.containers.some(x => o.spec.containers.some(y => x.name !== y.name && x.image === y.image))",
        "Object.values(o.metadata.annotations ?? {}).some(x => /^(a|b|c|d|e|f|g|h|i|j|k|l|m|n|o|p|q|r|s|t|u|v|w|x|y|z)+[0-9]{2}$/.test(x))",
        "o.spec.containers.some(x => x.args?.some(arg => /(a|b|c|d|e|f|g|h|i|j|k|l|m|n|o|p|q|r|s|t|u|v|w|x|y|z)9$/.test(arg)))",
      ].map(test => `if (mode === "b") return r.Approve(); ${denying(test)}`);
      const pod = (containers, annotations = {}) => ({
        apiVersion: "v1",
        kind: "Pod",
        metadata: { name: "a", annotations },
        spec: { containers },
      });
      const many = (count, more = {}) =>
        Array.from({ length: count }, (_, at) => ({ name: `c${at}`, image: `i${at}`, ...more }));
      const objects = [
        pod([...many(1500), { name: "twin", image: "i1499" }]),
        pod(many(1), { a: `${"a".repeat(250_000)}99` }),
        pod(many(1, { args: [`${"a".repeat(900_000)}9`] })),
        // Each of these is just within one pair of limits.
        ...[8, 16, 32, 64].flatMap(count =>
          [256, 512].map(length => pod(many(count, { args: Array(count).fill("a".repeat(length)) }))),
        ),
      ];
      const { faults, pairs, skipped } = await compare("Pod", bodies, objects, CONSTANTS);
      expect(faults).toEqual([]);
      expect(pairs).toBe(objects.length * bodies.length);
      expect(skipped).toBeGreaterThan(10);
    });
  },
  WITH_POLICIES,
);
