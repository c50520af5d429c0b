import { Capability, K8s } from "pepr";
import { expect, test, vi } from "vitest";

vi.mock("pepr");

// As with Pepr 1.1.4, vitest does not reach inside `Log` or `sdk`.
test("mocks the exported functions and classes", () => {
  expect([K8s, Capability].map(vi.isMockFunction)).toEqual([true, true]);
});
