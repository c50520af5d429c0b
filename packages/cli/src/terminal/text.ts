import { styleText } from "node:util";

type Style = Parameters<typeof styleText>[0];

// Control characters drive a terminal, and bidirectional marks reorder what it shows.
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** Text from a cluster, a file or a module, made safe to print. Line breaks and tabs are kept. */
export function printable(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(UNSAFE, found => ("\n\t".includes(found) ? found : escaped(found)));
}

/** Like `printable`, for text that must stay on its line, such as a table's cell. */
export function printableLine(text: string): string {
  return text.replace(/[\r\n\t]+/g, " ").replace(UNSAFE, escaped);
}

/** Colours `text` if `stream` is a terminal and `NO_COLOR` is not set. `FORCE_COLOR` overrides both. */
export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return styleText(style, text, { stream });
}

/** Aligned columns. The first row is the header. Cells are made printable. */
export function table(rows: string[][]): string {
  const cells = rows.map(row => row.map(printableLine));
  const widths: number[] = [];
  for (const row of cells)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  const line = (row: string[]): string =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd();
  return cells.map((row, index) => (index === 0 ? paint("bold", line(row)) : line(row))).join("\n");
}
