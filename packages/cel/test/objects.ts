// Objects made of a few values that rules also mention, and of those for which JavaScript and CEL differ.
import fc from "fast-check";

export const TEXTS = [
  "",
  "a",
  "ab",
  "A",
  "a/b",
  "a:b",
  "b",
  "0",
  "1",
  "1.5",
  "-2",
  " 1",
  "10",
  "1e3",
  "0x1",
  "true",
  "null",
  "constructor",
  "__proto__",
  "length",
  "é",
  "İ",
  "😀",
  "a😀b",
  "😀😀",
  "a\nb",
  "\u00a0a",
  "\ufeffa",
  "\u0085",
  "K\u212a",
  "a,b,",
  "500m",
  "1Gi",
];
export const KEYS = ["a", "b", "in", "a-b", "constructor", "toString", "length", "hasOwnProperty", "0"];
const IMAGES = [
  "nginx",
  "a/b",
  "a.b/c:1",
  "localhost/a",
  "index.docker.io/a",
  "docker.io/a/b:latest",
  "a:5000/b",
  "A/b",
  "a/B",
  "a:",
  "[::1]:5/a",
  `a@sha256:${"0".repeat(64)}`,
  `a.b/c:d@sha256:${"f".repeat(64)}`,
  "a@b",
  "f".repeat(64),
  `sha256:${"f".repeat(64)}`,
  "a".repeat(250),
  "a//b",
  "😀",
  "ab",
];

const some = <T>(model: T) => fc.record(model, { requiredKeys: [], noNullPrototype: true });
const few = (item, minLength = 0) => fc.array(item, { minLength, maxLength: 3 });
const text = fc.constantFrom(...TEXTS);
const entries = (keys, value) => few(fc.tuple(fc.constantFrom(...keys), value)).map(Object.fromEntries);
const named = list => list.map((item, at) => ({ name: "abc"[at], ...item }));

const metadata = some({
  labels: entries(KEYS, fc.constantFrom("", "a", "b", "1", "constructor")),
  annotations: entries(KEYS, text),
});
const context = some({ runAsUser: fc.constantFrom(0, 1, 1000), runAsNonRoot: fc.boolean() });
const port = some({ hostPort: fc.constantFrom(0, 1, 2, 80) }).chain(rest =>
  fc.integer({ min: 1, max: 90 }).map(containerPort => ({ containerPort, ...rest })),
);
const container = fc
  .tuple(
    fc.constantFrom(...IMAGES),
    some({
      args: few(text),
      workingDir: text,
      tty: fc.boolean(),
      ports: few(port),
      securityContext: context,
      resources: some({
        limits: entries(["cpu", "memory"], fc.constantFrom("0", "500m", "1", "1.5", "1Gi", "1e3", "1025Mi")),
      }),
      livenessProbe: fc.constantFrom(1, 80, "a").map(port => ({ tcpSocket: { port } })),
    }),
  )
  .map(([image, rest]) => ({ image, ...rest }));

const pod = fc
  .tuple(
    metadata,
    few(container, 1),
    some({
      hostPID: fc.boolean(),
      securityContext: context,
      nodeSelector: entries(KEYS, fc.constantFrom("", "a")),
      terminationGracePeriodSeconds: fc.constantFrom(0, 1, 2 ** 53 + 2),
      initContainers: fc.constant([{ name: "init", image: "a/b" }]),
      volumes: few(
        fc.constantFrom(
          { emptyDir: {} },
          { hostPath: { path: "/a" } },
          { projected: {} },
          { projected: { sources: [{}] } },
        ),
      ).map(named),
    }),
  )
  .map(([own, containers, spec]) => ({
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "a", ...own },
    spec: { ...spec, containers: named(containers) },
  }));

const scalar = fc.oneof(text, fc.constantFrom(null, true, false, 0, 1, 2, -1, 1.5, 1e21, 1e308, 2 ** 53 + 2));
const anything = depth =>
  depth === 0
    ? scalar
    : fc.oneof(
        scalar,
        few(anything(depth - 1)),
        entries([...KEYS, "a", "b", "a", "b", "__proto__"], anything(depth - 1)),
      );

const widget = fc
  .tuple(
    metadata,
    fc.oneof(
      { weight: 6, arbitrary: some({ a: anything(2), b: anything(1), items: few(anything(1)), name: text }) },
      { weight: 1, arbitrary: anything(1) },
    ),
  )
  .map(([own, spec]) => ({
    apiVersion: "example.com/v1",
    kind: "Widget",
    metadata: { name: "a", ...own },
    spec,
  }));

export function objectsOf(kind: "Pod" | "Widget", numRuns: number, seed: number): object[] {
  return fc.sample(kind === "Pod" ? pod : widget, { numRuns, seed, unbiased: true });
}
