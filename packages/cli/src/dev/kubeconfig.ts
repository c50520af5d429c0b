import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";

/** A `KUBECONFIG` that stays on `context`, even if the user switches to another cluster before the next reload. */
export async function pinnedKubeconfig(context: string, scratch: string): Promise<string> {
  const listed = process.env.KUBECONFIG || join(homedir(), ".kube", "config");
  const files = listed.split(delimiter).filter(file => existsSync(file));
  if (files.length === 0) return "";
  const pin = join(scratch, "context");
  await writeFile(pin, JSON.stringify({ apiVersion: "v1", kind: "Config", "current-context": context }));
  // For kubectl and our hosts the first file's context wins; for the module's own client, the last one's.
  return [pin, ...files, pin].join(delimiter);
}
