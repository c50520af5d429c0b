import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { REPOSITORY } from "../../../test/support/cli.js";
import type { Cluster } from "../../../test/support/cluster.js";
import { registerWebhooks, startHost } from "../../../test/support/module.js";
import { metric, scenario } from "./scenario.js";

const doc = (path: string) => readFileSync(join(REPOSITORY, "docs", path), "utf8");
const namesIn = (text: string, pattern: RegExp) => [...new Set(text.match(pattern))].sort();

export function operationsTests(cluster: Cluster): void {
  it("names only metrics that are served, and its last resort frees a stuck object", async context => {
    const { start, proxy, module, put, remove, pathOf, namespace } = await scenario(
      cluster,
      context,
      `maps().Validate(request => request.Approve()).Watch(() => {}).Finalize(() => false);
      maps().WithName("absent").Mutate(() => {}, { existing: true });`,
      () => ({ webhookSelectors: true, onError: "ignore" }),
    );
    const faults = await proxy();
    const [watcher, admission, scanner] = await Promise.all([
      start({ kubeconfig: faults.kubeconfig }),
      startHost("admission-server", module, { kubeconfig: cluster.kubeconfig }),
      startHost("admission-server", module, { kubeconfig: cluster.kubeconfig, flags: ["--scan"] }),
    ]);
    context.onTestFinished(await registerWebhooks(cluster, admission));
    await put("stuck");
    await remove("stuck");
    const held = () =>
      metric(watcher, `pepr_watcher_terminating_age_seconds{watch="ConfigMap[${namespace}]"}`);
    await expect.poll(held).toBeGreaterThan(0);
    faults.cutStreams();
    await expect
      .poll(() => metric(watcher, `pepr_watch_reconnects_total{watch="ConfigMap[${namespace}]"}`))
      .toBeGreaterThan(0);
    const scrapes = await Promise.all([watcher, admission, scanner].map(host => host.request("/metrics")));
    await scanner.stop();

    // The API server has its series only once a call has failed, both open and closed.
    await admission.stop("SIGKILL");
    await put("open");
    const webhook = `/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations/pepr-${namespace}`;
    const setPolicy = (value: string) =>
      cluster.must("PATCH", webhook, [{ op: "replace", path: "/webhooks/0/failurePolicy", value }]);
    let value = 1;
    const isBlocked = () =>
      put("open", ++value).then(
        () => false,
        () => true,
      );
    await setPolicy("Fail");
    await expect.poll(isBlocked).toBe(true);
    scrapes.push(await cluster.request("GET", "/metrics"));
    await setPolicy("Ignore");
    await expect.poll(isBlocked).toBe(false);

    const text = scrapes.map(({ body }) => body).join("\n");
    const pages = ["monitoring/alerts.yaml", "monitoring/dashboard.json", "operations.md", "watcher.md"];
    const named = namesIn(pages.map(doc).join(), /\b(pepr|process|apiserver)_[a-z_]+/g);
    expect(named.length).toBeGreaterThan(20);
    // A gauge of faults has no series while there is none.
    const isServed = (name: string) =>
      new RegExp(`^(${name}(_bucket)?[{ ]|# TYPE ${name} gauge)`, "m").test(text);
    expect(named.filter(name => !isServed(name))).toEqual([]);
    expect(namesIn(text, /^apiserver_admission_webhook_rejection_count.*/gm)).toContainEqual(
      expect.stringMatching(/error_type="calling_webhook_error",name="[^"]+[.]pepr[.]dev"/),
    );

    await cluster.must(
      "PATCH",
      pathOf("stuck"),
      JSON.parse(/--type json -p '(.*?)'/s.exec(doc("operations.md"))[1]),
    );
    await expect.poll(held).toBe(0);
  });

  it("explains every alert", () => {
    expect(namesIn(doc("operations.md"), /(?<=^\| `)Pepr\w+/gm)).toEqual(
      namesIn(doc("monitoring/alerts.yaml"), /(?<=alert: )\w+/g),
    );
  });

  // promtool comes with Debian's prometheus package.
  const mayBeSkipped = process.env.CI !== "true" && spawnSync("promtool", ["--version"]).error;
  it.skipIf(mayBeSkipped)("has rules that fire when they should", () => {
    const tests = join(import.meta.dirname, "alerts.yaml");
    const run = spawnSync("promtool", ["test", "rules", tests], { encoding: "utf8" });
    expect(run.status, run.error?.message ?? run.stdout + run.stderr).toBe(0);
    const { length } = namesIn(doc("monitoring/alerts.yaml"), /(?<=alert: )\w+/g);
    expect(readFileSync(tests, "utf8"), "every rule is made to fire").toContain(`value: ${length} }`);
  });
}
