import { expect, inject, test } from "vitest";
import { REPOSITORY, Running } from "./support/cli.js";

test.skipIf(!inject("hasControlPlane"))("the tour of npm start shows each part at work", async () => {
  const { code, stdout, stderr } = await new Running(process.execPath, ["scripts/tour/tour.js"], {
    cwd: REPOSITORY,
  }).finished;
  expect(code, stderr).toBe(0);
  expect(stdout).toContain("patched /spec/securityContext/runAsNonRoot = true");
  expect(stdout).toMatch(/warned +nginx:latest/);
  expect(stdout).toMatch(/denied +Pod privileged: .*must not be privileged/);
  expect(stdout).toContain("image/web = nginx:1.27");
});
