import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { setTimeout } from "node:timers/promises";
import type { ControlPlane } from "@pepr/control-plane";
import type { Figure } from "../rig/figures.js";
import { LargeCluster } from "../rig/large-cluster.js";
import { httpRequest } from "../rig/load.js";
import { firstAnswer, type BenchModule, type Rig, type Server } from "../rig/rig.js";

/** The number of Pods, and the most memory for it in MiB. */
const TARGETS = [
  [50_000, 384],
  [150_000, 512],
] as const;
/** What Node allows itself under the chart's default memory limit. */
const HEAP = "--max-old-space-size=256";

interface Cost {
  seconds: number;
  cpuSeconds: number;
}

/** A watcher with one Reconcile of every Pod. It lists them, lists them again, and only then works off its queue. */
export async function pods(rig: Rig): Promise<Figure[]> {
  const module = await rig.build(rig.ours, "pods");
  const cluster = await LargeCluster.start(rig);
  const figures: Figure[] = [];
  try {
    for (const [count, atMost] of TARGETS) {
      await cluster.growTo(count);
      const subject = `${count.toLocaleString("en")} Pods of ${Math.round(cluster.bytes / count / 1000)} KB`;
      const { list, relist, calls, peak } = await reconcileAll(rig, module, cluster.plane, count);
      const add = (name: string, unit: string, value: number, target?: Figure["target"]): void =>
        void figures.push({ name: `${subject}, ${name}`, unit, samples: { ours: [value] }, target });
      add("peak memory, with all queued and through a relist", "MiB", peak, { atMost });
      add("time to list and reconcile all", "s", list.seconds + calls.seconds);
      add("CPU to list and reconcile all", "s", list.cpuSeconds + calls.cpuSeconds);
      add("CPU of a relist", "s", relist.cpuSeconds);
    }
  } finally {
    await cluster.stop();
  }
  return figures;
}

async function reconcileAll(
  rig: Rig,
  module: BenchModule,
  plane: ControlPlane,
  count: number,
): Promise<Record<"list" | "relist" | "calls", Cost> & { peak: number }> {
  const gate = join(plane.directory, "gate");
  rmSync(gate, { force: true });
  const relay = await startRelay(plane);
  const env = { OBJECTS: String(count), GATE: gate, NODE_OPTIONS: HEAP, KUBECONFIG: relay.kubeconfig };
  const watcher = await rig.launch("watcher", module, env);
  const { program } = watcher;
  let last = { seconds: program.startedAt / 1000, cpuSeconds: 0 };
  const costOf = async (work: Promise<unknown>): Promise<Cost> => {
    await work;
    const before = last;
    last = { seconds: performance.now() / 1000, cpuSeconds: program.cpuMicroseconds / 1e6 };
    return { seconds: last.seconds - before.seconds, cpuSeconds: last.cpuSeconds - before.cpuSeconds };
  };

  try {
    const list = await costOf(listed(watcher, 1));
    // After a watch that broke, the watcher lists to check what it holds.
    relay.cut();
    const relist = await costOf(listed(watcher, 2));
    writeFileSync(gate, "");
    const calls = await costOf(program.printed("ALL SEEN"));
    return { list, relist, calls, peak: program.memory.peak };
  } finally {
    // Not SIGKILL, so that it gives up its Lease.
    await program.stop("SIGTERM");
    relay.close();
  }
}

/** Resolves a moment after the watcher's list of this number, when its watch is open. */
async function listed(watcher: Server, lists: number): Promise<void> {
  for (let isDone = false; !isDone; await setTimeout(500)) {
    const { body } = await firstAnswer(watcher, httpRequest("/metrics"));
    isDone = Number(/pepr_watch_lists_total\{watch="Pod"\} (\d+)/.exec(String(body))?.[1]) >= lists;
  }
}

/** A way to the API server whose connections can be broken. */
async function startRelay(plane: ControlPlane): Promise<{ kubeconfig: string; cut(): void; close(): void }> {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, socket => {
    const upstream = connect({ host: "127.0.0.1", port: Number(new URL(plane.server).port), noDelay: true });
    sockets.add(socket);
    pipeline(socket, upstream, socket, () => sockets.delete(socket));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const kubeconfig = join(plane.directory, "relay-kubeconfig");
  writeFileSync(kubeconfig, readFileSync(plane.kubeconfig, "utf8").replace(plane.server, url));
  return { kubeconfig, cut: () => sockets.forEach(socket => socket.destroy()), close: () => server.close() };
}
