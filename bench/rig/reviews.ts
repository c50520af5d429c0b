import { readFileSync } from "node:fs";
import type { AdmissionRequest, kind, MutateResponse } from "@pepr/sdk";
import fc from "fast-check";
import jsonPatch, { type Operation } from "fast-json-patch";

export type PodReview = { request: AdmissionRequest<kind.Pod> };

/** The review that a real API server sent for `workload/pod.yaml`. */
export function podReview(edit?: (pod: kind.Pod) => void): PodReview {
  const review = JSON.parse(
    readFileSync(new URL("../workload/pod-review.json", import.meta.url), "utf8"),
  ) as PodReview;
  edit?.(review.request.object);
  return review;
}

const sometimes = <T>(...values: T[]): fc.Arbitrary<T | undefined> =>
  fc.oneof({ weight: 5, arbitrary: fc.constant(undefined) }, fc.constantFrom(...values));

const container = fc.record({
  name: fc.constantFrom("app", "proxy", "job"),
  image: sometimes("docker.example.org/app:1", "registry.example.com/app:latest").map(
    image => image ?? "registry.example.com/app:1",
  ),
  ports: sometimes([{ containerPort: 80 }], [{ containerPort: 80, hostPort: 8080 }]),
  resources: sometimes<object>({}, { limits: { cpu: "1" } }).map(
    given => given ?? { limits: { memory: "1Gi" } },
  ),
  securityContext: sometimes<object>(
    {},
    { privileged: true },
    { privileged: false, allowPrivilegeEscalation: true },
    { capabilities: { add: ["NET_ADMIN"] } },
    { capabilities: { add: [] } },
  ),
});

const pod = fc.record({
  metadata: fc.record({
    name: fc.constant("generated"),
    namespace: fc.constant("default"),
    labels: fc.constantFrom(undefined, { team: "payments" }, { team: "" }, { tier: "gold" }),
    annotations: sometimes<object>({ "example.com/owner": "nobody" }, { "a/b~c": "é" }),
  }),
  spec: fc.record({
    containers: fc.array(container, { minLength: 1, maxLength: 3 }),
    initContainers: fc.option(fc.array(container, { minLength: 1, maxLength: 1 }), {
      nil: undefined,
      freq: 2,
    }),
    hostNetwork: sometimes(true, false),
    hostPID: sometimes(true),
    volumes: sometimes<object[]>([{ name: "v", emptyDir: {} }], [{ name: "v", hostPath: { path: "/" } }]),
    securityContext: sometimes<object>(
      {},
      { runAsUser: 0 },
      { runAsNonRoot: false },
      { seccompProfile: { type: "Unconfined" } },
    ),
  }),
});

/** The reference review, and then seeded Pods that break each rule of the workload in many combinations. */
export function variedReviews(count: number): PodReview[] {
  const pods = fc.sample(pod, { seed: 2026, numRuns: count });
  return [podReview(), ...pods.map(generated => podReview(object => Object.assign(object, generated)))];
}

/** What a reply means for the cluster. Two patches can differ and still give one object. */
export function effectOf({ request }: PodReview, reply: string): object {
  const {
    allowed,
    status,
    warnings = [],
    patch,
  } = (JSON.parse(reply) as { response: MutateResponse }).response;
  const operations = JSON.parse(Buffer.from(patch ?? btoa("[]"), "base64").toString()) as Operation[];
  const object = jsonPatch.applyPatch(JSON.parse(JSON.stringify(request.object)) as object, operations, true);
  return {
    allowed,
    code: status?.code,
    message: status?.message || "",
    warnings,
    object: object.newDocument,
  };
}
