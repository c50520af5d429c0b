import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { alternate, type Figure } from "../rig/figures.js";
import { Program } from "../rig/program.js";
import { ALL_CORES, OUR_CLI, workloadFile, type Rig } from "../rig/rig.js";
import { createPod, deletePods } from "../rig/pods.js";

const timed = async (command: string[], cwd?: string): Promise<{ time: number }> => ({
  time: await new Program(command, { cwd, cores: ALL_CORES }).duration(),
});

/** Wall time of the commands that a developer waits for. They may use every core. */
export async function commands(rig: Rig): Promise<Figure[]> {
  const modules = await rig.buildForBoth("policies");
  const build = await alternate(5, modules, ({ contender, folder }) => {
    rmSync(join(folder, "dist"), { recursive: true });
    return timed([...contender.cli, "build"], folder);
  });
  const starts = [
    { name: "ours", command: [...OUR_CLI, "--help"] },
    { name: "empty Node", command: [process.execPath, "--eval", ""] },
  ];
  const help = await alternate(15, starts, ({ command }) => timed(command));

  const pods = join(rig.plane.directory, "pods.yaml");
  writeFileSync(pods, `---\n${readFileSync(workloadFile("pod.yaml"), "utf8")}`.repeat(10_000));
  const test = await alternate(3, modules.slice(0, 1), ({ folder }) =>
    timed([...OUR_CLI, "test", pods], folder),
  );
  return [
    { name: "`pepr build`, type check included", unit: "ms", samples: build.time, target: { timesLess: 2 } },
    { name: "`pepr --help`", unit: "ms", samples: help.time, target: { atMostTimes: 3 } },
    { name: "`pepr test` on 10,000 Pods", unit: "ms", samples: test.time },
    { name: "`pepr dev`, saved edit to new behaviour", unit: "ms", samples: await reloadTimes(rig) },
  ];
}

async function reloadTimes(rig: Rig): Promise<Figure["samples"]> {
  const { folder } = await rig.build(rig.ours, "policies", { name: "dev", extra: "" });
  const file = join(folder, "policies.ts");
  const source = readFileSync(file, "utf8");
  const save = (version: string): void =>
    writeFileSync(file, `${source}\npods().Mutate(pod => pod.SetAnnotation("version", "${version}"));`);
  const applied = async (version: string): Promise<void> => {
    while ((await createPod(rig, "default")).metadata.annotations?.version !== version) {
      if (!Program.running.has(dev)) throw new Error(`pepr dev ended:\n${dev.output}`);
      await setTimeout(20);
    }
  };
  writeFileSync(
    join(folder, "pepr.ts"),
    readFileSync(join(folder, "pepr.ts"), "utf8").replace(/if \(.*/, "server.start();"),
  );
  save("first");
  const env = { KUBECONFIG: rig.plane.kubeconfig };
  const dev = new Program([...OUR_CLI, "dev", "--yes", "--host", "127.0.0.1"], {
    cwd: folder,
    env,
    cores: ALL_CORES,
  });
  await applied("first");

  const { time } = await alternate(5, [{ name: "ours" }], async (_subject, round) => {
    // As between a person's edits, the work that the last one set off has ended.
    await setTimeout(5000);
    const startedAt = performance.now();
    save(`edit-${round}`);
    await applied(`edit-${round}`);
    return { time: performance.now() - startedAt };
  });
  await dev.stop("SIGTERM");
  await deletePods(rig, "default");
  return time;
}
