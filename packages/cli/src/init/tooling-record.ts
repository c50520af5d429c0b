import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { readJsonFile, readText, writeFiles, type Files } from "../project/files.js";

/** Holds the hash of each file as Pepr last wrote it, which tells an old template from an author's edit. */
const RECORD = ".pepr-templates.json";

export type ToolingOutcome = "current" | "written" | "edited" | "deleted";

/** Writes each template, unless the author has edited or deleted its file. */
export function syncTooling(directory: string, templates: Files): Record<string, ToolingOutcome> {
  const record = readJsonFile<Record<string, string>>(join(directory, RECORD)) ?? {};
  const outcomes: Record<string, ToolingOutcome> = {};
  for (const [path, template] of Object.entries(templates)) {
    const file = join(directory, path);
    const found = existsSync(file) ? fingerprint(readText(file)) : undefined;
    if (found === fingerprint(template)) outcomes[path] = "current";
    else if (found === record[path]) outcomes[path] = "written";
    else outcomes[path] = found ? "edited" : "deleted";

    if (outcomes[path] === "written") writeFiles(directory, { [path]: template });
    if (outcomes[path] === "written" || outcomes[path] === "current") record[path] = fingerprint(template);
  }
  writeFiles(directory, { [RECORD]: `${JSON.stringify(record, undefined, 2)}\n` });
  return outcomes;
}

export function hasToolingRecord(directory: string): boolean {
  return existsSync(join(directory, RECORD));
}

/** Git rewrites line endings on checkout, which is no edit. */
function fingerprint(text: string): string {
  return createHash("sha256").update(text.replaceAll("\r\n", "\n")).digest("hex");
}
