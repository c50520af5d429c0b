// Kinds are registered by class name, so no two classes of a module may share one.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { CliError } from "../cli-error.js";
import { readText } from "../project/files.js";
import { GENERATED_NOTICE } from "./model-source.js";
import type { Crd, CrdVersion } from "./schema.js";

/** What an earlier import wrote. */
export interface Imported {
  path: string;
  /** The class's name, without the version. */
  name: string;
  kind: string;
  group: string;
}

export function importedIn(output: string): Imported[] {
  const files = existsSync(output) ? readdirSync(output, { withFileTypes: true }) : [];
  return files.flatMap(file => {
    const path = join(output, file.name);
    const text = file.isFile() && file.name.endsWith(".ts") ? readText(path) : "";
    const [, className, registration = ""] = /RegisterKind\(\s*(\w+),\s*\{([^}]*)\}/.exec(text) ?? [];
    if (!text.startsWith(GENERATED_NOTICE) || !className) return [];
    // A formatter may have changed the quotes.
    const field = (key: string): string =>
      new RegExp(`\\b${key}["']?:\\s*["']([^"']*)`).exec(registration)?.[1] ?? "";
    const stem = file.name.slice(0, -`-${field("version")}.ts`.length);
    const name = className.toLowerCase().startsWith(stem) ? className.slice(0, stem.length) : className;
    return { path, name, kind: field("kind"), group: field("group") };
  });
}

/** The kind's own name, unless another group has it. A class that was imported before keeps its name. */
export function nameFor(crd: Crd, all: Crd[], earlier: Imported[], asked: string | undefined): string {
  const { group, names } = crd.spec;
  const isOwn = (one: Imported): boolean => one.group === group && one.kind === names.kind;
  // Files are named in lower case.
  const holderOf = (name: string): Imported | undefined =>
    earlier.find(one => !isOwn(one) && one.name.toLowerCase() === name.toLowerCase());
  const [short, long] = [identifier(names.kind), identifier(`${names.kind}.${group}`)];
  const isShared = all.some(
    other => other !== crd && other.spec.names.kind.toLowerCase() === names.kind.toLowerCase(),
  );
  const kept = [short, long].find(
    name => earlier.some(one => isOwn(one) && one.name === name) && !holderOf(name),
  );
  const name = asked ?? kept ?? (isShared || holderOf(short) ? long : short);
  const holder = holderOf(name);
  if (!holder) return name;
  throw new CliError(
    `${holder.path} has the class ${holder.name}, for ${holder.kind}.${holder.group}.`,
    "Choose another name with --class-name.",
  );
}

export function versionSuffix(version: CrdVersion, crd: Crd): string {
  return version.storage || crd.spec.versions.length === 1 ? "" : identifier(version.name);
}

function identifier(text: string): string {
  return text.replace(/(?:^|[.-]+)(.)/g, (_, initial: string) => initial.toUpperCase());
}
