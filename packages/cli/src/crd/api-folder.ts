import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

/** The TypeScript files in `api/<version>/`, in an order that is the same on every machine. */
export function typesFilesIn(directory: string): string[] {
  return entriesOf(join(directory, "api"))
    .flatMap(entriesOf)
    .filter(path => /(?<!\.test)\.ts$/.test(path));
}

function entriesOf(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const names = readdirSync(folder).filter(name => !name.startsWith("."));
  return names.sort().map(name => join(folder, name));
}
