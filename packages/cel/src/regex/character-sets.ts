/** Sorted ranges of code points that do not touch. */
export type CharacterSet = readonly (readonly [first: number, last: number])[];

const LAST = 0x10ffff;

export function setOf(...ranges: CharacterSet): CharacterSet {
  const merged: [number, number][] = [];
  for (const [first, last] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const previous = merged.at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else merged.push([first, last]);
  }
  return merged;
}

export function complementOf(set: CharacterSet): CharacterSet {
  const starts = [0, ...set.map(([, last]) => last + 1)];
  const ends = [...set.map(([first]) => first - 1), LAST];
  return starts.map((first, at) => [first, ends[at]!] as const).filter(([first, last]) => first <= last);
}

export function common(a: CharacterSet, b: CharacterSet): CharacterSet {
  return complementOf(setOf(...complementOf(a), ...complementOf(b)));
}

/** With each ASCII letter in both cases. */
export function inBothCases(set: CharacterSet): CharacterSet {
  const shifted = (letters: CharacterSet, by: number): CharacterSet =>
    common(set, letters).map(([first, last]) => [first + by, last + by]);
  return setOf(...set, ...shifted([[0x41, 0x5a]], 32), ...shifted([[0x61, 0x7a]], -32));
}

const characters = (text: string): CharacterSet =>
  [...text].map(one => [one.codePointAt(0)!, one.codePointAt(0)!]);

export const ASCII: CharacterSet = [[0, 0x7f]];
export const SURROGATES: CharacterSet = [[0xd800, 0xdfff]];
export const EVERYTHING: CharacterSet = [[0, LAST]];
export const LINE_ENDS = setOf(...characters("\n\r\u2028\u2029"));
export const ESCAPES = {
  digit: setOf([0x30, 0x39]),
  word: setOf([0x30, 0x39], [0x41, 0x5a], [0x61, 0x7a], ...characters("_")),
  space: setOf([0x2000, 0x200a], ...LINE_ENDS, ...characters("\t\v\f \u00a0\u1680\u202f\u205f\u3000\ufeff")),
};

/** As RE2 spells it. */
export function printSet(set: CharacterSet): string {
  const spell = (code: number): string => {
    const character = String.fromCodePoint(code);
    if (/[\\^$.*+?()[\]{}|-]/.test(character)) return `\\${character}`;
    return code >= 0x20 && code < 0x7f ? character : `\\x{${code.toString(16)}}`;
  };
  const listed = (ranges: CharacterSet): string =>
    ranges
      .map(([first, last]) => (first === last ? spell(first) : `${spell(first)}-${spell(last)}`))
      .join("");
  const rest = complementOf(set);
  if (set.length === 1 && set[0]![0] === set[0]![1]) return listed(set);
  return set.length === 0 || (rest.length > 0 && set.at(-1)![1] === LAST)
    ? `[^${listed(rest)}]`
    : `[${listed(set)}]`;
}
