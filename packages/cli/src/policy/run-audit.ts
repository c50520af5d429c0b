import { setFlagsFromString } from "node:v8";
import { auditCluster, compareWithBaseline, type AuditReport } from "@pepr/testing";
import { withCluster } from "../cluster.js";
import { auditPage } from "../report/audit-page.js";
import { auditTable } from "../report/audit-table.js";
import { counted } from "../terminal/counted.js";
import { withProgress } from "../terminal/progress.js";
import { readBaseline } from "./baseline-file.js";
import { withModule, type ModuleArguments } from "./in-process.js";

export interface AuditArguments extends ModuleArguments {
  output: "text" | "json" | "html";
  context?: string;
  namespace?: string;
  baseline?: string;
}

const FORMATS: Record<AuditArguments["output"], (report: AuditReport) => string> = {
  text: auditTable,
  json: report => `${JSON.stringify(report, null, 2)}\n`,
  html: auditPage,
};
/** Off a terminal each update is a line. */
const PROGRESS_MS = process.stderr.isTTY ? 0 : 2000;

export async function runAudit(args: AuditArguments): Promise<void> {
  const { context, namespace, output } = args;
  const baseline = args.baseline === undefined ? undefined : readBaseline(args.baseline);
  // Left alone, V8 lets finished pages pile up to four times the live heap before it collects them.
  setFlagsFromString("--heap-growing-percent=25");
  await withModule(args, async module => {
    const found = await withCluster({ context }, cluster =>
      withProgress(`Auditing ${cluster.contextName}`, update => {
        let updatedAt = performance.now();
        const onProgress = (kind: string, objects: number): void => {
          if (performance.now() - updatedAt < PROGRESS_MS) return;
          updatedAt = performance.now();
          update(`Auditing ${kind}: ${counted(objects, "object")} so far`);
        };
        return auditCluster(module, cluster, { namespace, onProgress });
      }),
    );
    const report = baseline ? compareWithBaseline(found, baseline) : found;
    const hasFindings = (report.baseline?.new ?? report.findings).some(({ status }) => status !== "excepted");
    return {
      output: FORMATS[output](report),
      exitCode: report.problems.length > 0 ? 2 : Number(hasFindings),
    };
  });
}
