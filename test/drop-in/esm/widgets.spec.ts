import { K8s, kind } from "pepr";
import { expect, Mock, test, vi } from "vitest";
import { reconcile, widgets } from "./widgets.js";

vi.mock("pepr", async importOriginal => ({
  ...(await importOriginal<typeof import("pepr")>()),
  K8s: vi.fn(),
  Log: { child: () => ({ info: vi.fn() }) },
}));

test("applies a ConfigMap through a mocked client", async () => {
  const Apply = vi.fn();
  (K8s as Mock).mockReturnValue({ Apply });
  await reconcile({ metadata: { name: "My Widget" } });
  expect(K8s).toHaveBeenCalledWith(kind.ConfigMap);
  expect(Apply).toHaveBeenCalledWith({ metadata: { name: "my-widget" } });
});

test("knows a kind that was registered with the fluent client", () => {
  expect(widgets.bindings[0].kind).toMatchObject({ group: "example.com", kind: "Widget" });
});
