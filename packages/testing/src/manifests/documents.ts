/** One YAML document or JSON value of a file. */
export interface DocumentText {
  text: string;
  /** The number of lines before it. */
  offset: number;
}

// At the start of a line these end a document whatever it holds, so a broken one cannot hide the next.
const MARKER = /(?<![^\n])(?:---|\.\.\.)(?=\s|$)/g;
// Joining files that Windows saved leaves their byte order marks inside.
const IGNORED = /(?<![^\n])(?:\uFEFF|%YAML .*)/g;
const JSON_TOKEN = /\\.|["{}]/g;

export function* splitDocuments(file: string): Generator<DocumentText> {
  let offset = 0;
  for (const document of file.replace(/\r\n?/g, "\n").replace(IGNORED, "").split(MARKER)) {
    for (const text of /^\s*\{\s*"/.test(document) ? splitJsonValues(document) : [document]) {
      yield { text, offset };
      for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) offset++;
    }
  }
}

/** `jq` prints objects one after another, and kubectl accepts that. */
function* splitJsonValues(text: string): Generator<string> {
  let [start, depth, isInString] = [0, 0, false];
  for (const { 0: token, index } of text.matchAll(JSON_TOKEN)) {
    if (token === '"') isInString = !isInString;
    else if (token === "{" && !isInString) depth++;
    else if (token === "}" && !isInString && --depth === 0) yield text.slice(start, (start = index + 1));
  }
  yield text.slice(start);
}
