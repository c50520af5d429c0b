import type { CHECKS } from "./checks.js";

export type Check = keyof typeof CHECKS;

const PRINTED_PER_CHECK = 5;

export function note(text: string): void {
  console.log(`${new Date().toISOString().slice(11, 19)} ${text}`);
}

/** What each check has found wrong. */
export class Findings {
  readonly #byCheck = new Map<Check, string[]>();

  of(check: Check): string[] {
    if (!this.#byCheck.has(check)) this.#byCheck.set(check, []);
    return this.#byCheck.get(check)!;
  }

  add(check: Check, finding: string): void {
    if (this.of(check).push(finding) <= PRINTED_PER_CHECK) note(`FOUND (${check}): ${finding}`);
  }
}
