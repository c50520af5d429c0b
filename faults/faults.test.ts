import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, it } from "vitest";
import { describeWithCluster } from "../test/support/cluster.js";
import { CHECKS } from "./checks.js";
import { ExceptionTrials } from "./exceptions.js";
import { Injector } from "./faults.js";
import { Findings, note } from "./findings.js";
import { Growth, SETTLED_SAMPLES } from "./growth.js";
import { Installation } from "./installation.js";
import { KitTrials } from "./kits.js";
import { hostPrograms } from "./programs.js";
import { Workload } from "./workload.js";

const SAMPLE_EVERY_MS = 4000;

const { minutes, seed, broken } = JSON.parse(process.env.PEPR_FAULTS!);
const isSabotaged = broken.length > 0;
const lengthMs = minutes * 60_000;

describeWithCluster(`under faults, with --seed ${seed} --minutes ${minutes}`, cluster => {
  const logs = mkdtempSync(join(tmpdir(), "pepr-faults-"));
  const findings = new Findings();
  const installation = new Installation(cluster);
  const { pods } = installation;
  let workload, trials, kits, usage;

  beforeAll(async () => {
    note(`Seed ${seed}. The pods' logs are in ${logs}`);
    await installation.start(hostPrograms(broken.map(check => CHECKS[check].sabotage)), logs, findings);
    workload = new Workload(cluster, findings);
    kits = new KitTrials(workload, findings, seed);
    await Promise.all([workload.start(), kits.start()]);
    trials = new ExceptionTrials(workload, findings);
    trials.start();

    const growth = new Growth();
    let isSampling = true;
    const sampling = (async () => {
      for (; isSampling; await sleep(SAMPLE_EVERY_MS)) {
        await growth.sample(pods);
        for (const { spec } of pods) spec.proxy.requests.length = 0;
      }
    })();

    // Only a process that lives long can show a leak, so one of each role is spared for the last two thirds.
    const startedAt = Date.now();
    const elapsedShare = () => (Date.now() - startedAt) / lengthMs;
    const victims = () => pods.filter(({ spec }) => elapsedShare() < 1 / 3 || !spec.name.endsWith("-1"));
    const injector = new Injector(seed, { installation, workload, findings, victims });
    do await workload.endure(() => injector.round());
    while (elapsedShare() < 1);
    await Promise.all([trials.finish(), kits.finish()]);
    await workload.finish();
    isSampling = false;
    await sampling;

    usage = growth.judge(findings);
    console.table(injector.counts);
    console.table({ ...workload.counts, ...trials.counts, ...kits.counts });
    console.table(
      Object.fromEntries(
        Object.entries(usage)
          .sort(([, a], [, b]) => b.samples - a.samples)
          .slice(0, 4),
      ),
    );
  }, lengthMs + 900_000);

  afterAll(async () => {
    await installation.stop();
    if (isSabotaged || Object.keys(CHECKS).every(check => findings.of(check).length === 0))
      rmSync(logs, { recursive: true });
  });

  for (const check of broken) {
    it(`the check that ${CHECKS[check].claim} fails when its code is broken`, () => {
      expect(findings.of(check)).not.toEqual([]);
    });
  }
  if (isSabotaged) return;

  it("the checks had something to judge", () => {
    const logged = message => pods.reduce((sum, pod) => sum + (pod.messages.get(message) ?? 0), 0);
    const starts = pods.reduce((sum, pod) => sum + pod.starts, 0);
    expect(workload.counts.objects).toBeGreaterThan(0);
    expect(workload.counts.denied).toBeGreaterThan(0);
    expect(Object.values({ ...trials.counts, ...kits.counts })).not.toContain(0);
    expect(starts).toBeGreaterThan(pods.length);
    expect(logged("Certificate issued")).toBeGreaterThan(1);
    const judged = Object.keys(usage).filter(name => minutes < 20 || usage[name].samples >= SETTLED_SAMPLES);
    expect(judged.join()).toMatch(/admission/);
    expect(judged.join()).toMatch(/watcher/);
  });

  for (const [check, { claim }] of Object.entries(CHECKS)) {
    it(claim, () => expect(findings.of(check).slice(0, 10)).toEqual([]));
  }
});
