const MAX_EDITS = 2;

/** The candidate that `word` is most likely a mistyping of, if any is close. */
export function closest(word: string, candidates: string[]): string | undefined {
  return candidates
    .map(candidate => ({ candidate, edits: editDistance(word, candidate) }))
    .filter(({ edits }) => edits <= MAX_EDITS && edits < word.length)
    .sort((a, b) => a.edits - b.edits)[0]?.candidate;
}

function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let i = 0; i < from.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < to.length; j++) {
      next.push(Math.min(next[j]! + 1, row[j + 1]! + 1, row[j]! + (from[i] === to[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[to.length]!;
}
