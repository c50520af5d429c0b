/** One quantity, measured several times for each subject. Lower is better. */
export interface Figure {
  name: string;
  unit: string;
  /** By subject: the one under test, then what it is compared with. Whole numbers as names would lose that order. */
  samples: Record<string, number[]>;
  /** A bound on the second subject's median over the first's, on the first's over the second's, or on the first's. */
  target?: { timesLess: number } | { atMostTimes: number } | { atMost: number };
}

export function quantile(values: number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const position = fraction * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(position)]!, sorted[Math.ceil(position)]!];
  return below + (above - below) * (position % 1);
}

export const median = (values: number[]): number => quantile(values, 0.5);

/** Runs `measure` on each subject in turn, round after round, so that drift in the machine hits all alike. */
export async function alternate<S extends { name: string }, K extends string>(
  rounds: number,
  subjects: S[],
  measure: (subject: S, round: number) => Promise<Record<K, number>>,
): Promise<Record<K, Figure["samples"]>> {
  const results: Record<string, Figure["samples"]> = {};
  for (let round = 0; round < rounds; round++) {
    for (const subject of subjects) {
      for (const [key, value] of Object.entries<number>(await measure(subject, round))) {
        ((results[key] ??= {})[subject.name] ??= []).push(value);
      }
    }
  }
  return results as Record<K, Figure["samples"]>;
}

/** The ratio that the figure's target bounds. */
export function ratioOf({ samples, target }: Figure): number | undefined {
  const [first, second] = Object.values(samples).map(median);
  if (first === undefined || second === undefined) return undefined;
  return target && "atMostTimes" in target ? first / second : second / first;
}

export function holds(figure: Figure): boolean {
  const { target } = figure;
  if (!target) return true;
  if ("atMost" in target) return median(figure.samples.ours!) <= target.atMost;
  return "timesLess" in target
    ? ratioOf(figure)! >= target.timesLess
    : ratioOf(figure)! <= target.atMostTimes;
}

export const rounded = (value: number): string => Number(value.toPrecision(3)).toLocaleString("en");

function targetCells(figure: Figure): [found: string, wanted: string] {
  const { target } = figure;
  if (!target) return ["", ""];
  if ("atMost" in target) return ["", `at most ${target.atMost}`];
  const ratio = rounded(ratioOf(figure)!);
  return "timesLess" in target
    ? [`${ratio}x less`, `${target.timesLess}x less`]
    : [`${ratio}x`, `at most ${target.atMostTimes}x`];
}

/** A Markdown table of medians, with the lowest and highest sample of each. */
export function formatTable(figures: Figure[]): string {
  const rows = figures.map(figure => {
    const { name, unit, samples } = figure;
    const [own, other = ""] = Object.entries(samples).map(([subject, values]) => {
      const spread =
        values.length > 1 ? ` (${rounded(Math.min(...values))}–${rounded(Math.max(...values))})` : "";
      return `${subject === "ours" ? "" : `${subject}: `}${rounded(median(values))} ${unit}${spread}`;
    });
    const [found, wanted] = targetCells(figure);
    return [name, own, other, found, holds(figure) ? wanted : `${wanted}: **missed**`];
  });
  const head = ["Work", "Median (range)", "Compared with", "Ratio", "Target"];
  return [head, head.map(() => "---"), ...rows].map(cells => `| ${cells.join(" | ")} |`).join("\n");
}
