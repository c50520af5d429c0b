import type { Command } from "../command.js";

/** In the order that `pepr --help` lists them. */
// prettier-ignore
export const commands: Command[] = [
];
