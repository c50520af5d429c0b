import { K8s, Log, sdk } from "pepr";
import { expect, test, vi } from "vitest";

vi.mock("pepr");

test("mocks every function", () => {
  for (const mocked of [K8s, Log.info, sdk.containers]) expect(vi.isMockFunction(mocked)).toBe(true);
});
