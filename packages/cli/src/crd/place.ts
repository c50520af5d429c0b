import { relative } from "node:path";
import type ts from "typescript";
import { CliError } from "../cli-error.js";

/** Where a part of a schema comes from. */
export interface Place {
  /** Such as `ShopSpec.staff[].name`. */
  path: string;
  declaration: ts.Node;
  /** The types that it is inside of. */
  parents: ts.Type[];
  warnings: Set<string>;
}

export function failAt({ path, declaration }: Place, problem: string, fix: string): never {
  throw new CliError(`${locateNode(declaration)}: ${path} ${problem}.`, fix);
}

export function warnAt({ path, declaration, warnings }: Place, problem: string, fix: string): void {
  warnings.add(`${locateNode(declaration)}: ${path} ${problem}. ${fix}`);
}

export function locateNode(node: ts.Node): string {
  return locate(node.getSourceFile(), node.getStart());
}

/** A position as `file:line`. */
export function locate(file: ts.SourceFile, position: number): string {
  return `${relative(".", file.fileName)}:${file.getLineAndCharacterOfPosition(position).line + 1}`;
}
