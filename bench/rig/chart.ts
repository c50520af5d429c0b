import { median, ratioOf, rounded, type Figure } from "./figures.js";

const [WIDTH, ROW, LEFT, BAR] = [860, 40, 330, 360];

/** An SVG with a pair of bars for each figure that was also measured on Pepr, scaled to the longer one. */
export function formatChart(figures: Figure[]): string {
  const compared = figures.filter(({ samples }) => samples.ours && samples.Pepr);
  const rows = compared.map((figure, index) => {
    const [ours, theirs] = [median(figure.samples.ours!), median(figure.samples.Pepr!)];
    const top = 34 + index * ROW;
    const bar = (value: number, y: number, colour: string, note = ""): string => {
      const width = Math.max(1, Math.round((BAR * value) / Math.max(ours, theirs)));
      return (
        `<rect x="${LEFT}" y="${y}" width="${width}" height="13" fill="${colour}"/>` +
        `<text x="${LEFT + width + 6}" y="${y + 11}">${rounded(value)} ${figure.unit}${note}</text>`
      );
    };
    return (
      `<text x="${LEFT - 10}" y="${top + 18}" text-anchor="end">${figure.name.replaceAll("`", "")}</text>` +
      bar(theirs, top, "#9aa0a6") +
      bar(ours, top + 15, "#1a73e8", `, ${rounded(ratioOf(figure)!)}x less`)
    );
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${40 + rows.length * ROW}" font-family="sans-serif" font-size="12">`,
    '<rect width="100%" height="100%" fill="white"/>',
    `<text x="${LEFT}" y="20"><tspan fill="#6b7075">■ Pepr 1.1.4</tspan> <tspan dx="12" fill="#1a73e8">■ this project</tspan> <tspan dx="12">Shorter is better.</tspan></text>`,
    ...rows,
    "</svg>\n",
  ].join("\n");
}
