// A custom resource can hold any 64-bit integer, and JSON.parse rounds those past 2^53. So each gets a number
// of its own as a stand-in, which is swapped back for its digits wherever it appears in the answer.

const MAY_HAVE_ONE = /[:,[]\s*-?\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^-?\d{16,19}$/;

export interface ExactJson {
  value: unknown;
  stringify(value: unknown): string;
}

export function parseExactly(text: string): ExactJson {
  if (!MAY_HAVE_ONE.test(text)) return { value: JSON.parse(text), stringify: JSON.stringify };
  const digitsOf = new Map<string, string>();
  const standIns = new Map<string, string>();
  /** Where the last search from each rounded value ended. */
  const lastTried = new Map<number, number>();
  const standInFor = (token: string): string => {
    const rounded = Number(token);
    if (!LONG_INTEGER.test(token) || Number.isSafeInteger(rounded)) return token;
    if (!standIns.has(token)) {
      let number = lastTried.get(rounded) ?? rounded;
      while (digitsOf.has(String(number))) number *= 1 + Number.EPSILON;
      lastTried.set(rounded, number);
      digitsOf.set(String(number), token);
      standIns.set(token, String(number));
    }
    return standIns.get(token)!;
  };
  return {
    value: JSON.parse(text.replace(STRING_OR_NUMBER, standInFor)),
    stringify: value =>
      JSON.stringify(value).replace(STRING_OR_NUMBER, token => digitsOf.get(token) ?? token),
  };
}
