// Usage: npm run bench -- [--chart FILE] [MEASURE...]
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { admission } from "./measures/admission.js";
import { commands } from "./measures/commands.js";
import { exceptions } from "./measures/exceptions.js";
import { growth } from "./measures/growth.js";
import { images } from "./measures/images.js";
import { operator } from "./measures/operator.js";
import { overload } from "./measures/overload.js";
import { pods } from "./measures/pods.js";
import { prefilter } from "./measures/prefilter.js";
import { scan } from "./measures/scan.js";
import { start } from "./measures/start.js";
import { store } from "./measures/store.js";
import { traffic } from "./measures/traffic.js";
import { tracing } from "./measures/tracing.js";
import { watch } from "./measures/watch.js";
import { formatChart } from "./rig/chart.js";
import { formatTable, holds, type Figure } from "./rig/figures.js";
import { Rig, stopPrograms } from "./rig/rig.js";

const MEASURES = new Map(
  Object.entries({
    traffic,
    admission,
    start,
    store,
    commands,
    growth,
    prefilter,
    overload,
    watch,
    exceptions,
    images,
    tracing,
    pods,
    // These are last, because they leave their Pods and Secrets in the cluster.
    scan,
    operator,
  }),
);

const { values, positionals } = parseArgs({ options: { chart: { type: "string" } }, allowPositionals: true });
const unknown = positionals.find(name => !MEASURES.has(name));
if (unknown)
  throw new Error(`There is no measure "${unknown}". Choose from ${[...MEASURES.keys()].join(", ")}.`);
if (process.platform !== "linux" || cpus().length < 2)
  throw new Error("The benchmark needs Linux and two cores.");

// This process makes the load. It and the control plane, which inherits this, stay off the servers' core.
execFileSync("taskset", [
  "--all-tasks",
  "--pid",
  "--cpu-list",
  `1-${cpus().length - 1}`,
  String(process.pid),
]);

const figures: Figure[] = [];
const rig = await Rig.start();
try {
  for (const name of positionals.length > 0 ? positionals : MEASURES.keys()) {
    console.error(`Measuring ${name}`);
    const measured = await MEASURES.get(name)!(rig);
    console.error(formatTable(measured));
    figures.push(...measured);
    await stopPrograms();
  }
} finally {
  await rig.stop();
}

const memory = Math.round(totalmem() / 2 ** 30);
console.log(`\n${cpus().length} cores of ${cpus()[0]!.model}, ${memory} GiB, Node ${process.version}\n`);
console.log(formatTable(figures));
if (values.chart) writeFileSync(values.chart, formatChart(figures));
if (!figures.every(holds)) process.exitCode = 1;
