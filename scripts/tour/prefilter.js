import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runModule } from "../../packages/testing/dist/index.js";
import { apiOf, PEPR, ROOT, waitFor } from "./session.js";

/** Puts an example's prefilter in force, ends its admission server, and then runs `visit`. */
export async function withStoppedModule(name, kubeconfig, visit) {
  const directory = mkdtempSync(join(tmpdir(), "pepr-tour-"));
  const build = [PEPR, "build", "--no-type-check", "--output", directory];
  execFileSync(process.execPath, build, { cwd: join(ROOT, "examples", name), stdio: "pipe" });
  const { bundle } = JSON.parse(readFileSync(join(directory, "registry.json"), "utf8"));
  const running = await runModule({ directory, controlPlane: { kubeconfig } });
  try {
    // The manifests have this annotation.
    const path = `/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/pepr-${name}`;
    await apiOf(kubeconfig)("PATCH", path, {
      metadata: { annotations: { "pepr.dev/prefilter": bundle.sha256 } },
    });
    const { pid } = await waitFor("the prefilter", () =>
      running.logs.find(({ msg }) => msg === "Prefilter in force"),
    );
    process.kill(pid, "SIGKILL");
    await visit();
  } finally {
    await running.stop();
    rmSync(directory, { recursive: true });
  }
}
