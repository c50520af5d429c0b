import { paint, printable, printableLine } from "./text.js";

const FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 80;
const CLEAR_LINE = "\r\x1b[K";

/**
 * Shows `label` on stderr while `work` runs: as a spinner on a terminal, and as plain lines elsewhere.
 * `work` can call `update` to say what it is doing now.
 */
export async function withProgress<T>(
  label: string,
  work: (update: (label: string) => void) => Promise<T>,
): Promise<T> {
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === "dumb") {
    const update = (text: string): void => console.error(printableLine(text));
    update(label);
    return work(update);
  }

  let current = label;
  let frame = 0;
  const timer = setInterval(() => {
    const text = printableLine(current).slice(0, (stderr.columns || 80) - 3);
    stderr.write(`${CLEAR_LINE}${FRAMES[frame++ % FRAMES.length]} ${text}`);
  }, FRAME_MS);
  try {
    return await work(text => (current = text));
  } finally {
    clearInterval(timer);
    stderr.write(CLEAR_LINE);
  }
}

/** Prints a warning on stderr, over any spinner. */
export function warn(message: string): void {
  const clear = process.stderr.isTTY ? CLEAR_LINE : "";
  console.error(`${clear}${paint("yellow", "warning:", process.stderr)} ${printable(message)}`);
}
