/**
 * Matches text made of printable ASCII and whitespace.
 * @example PeprUtils.isAscii.test("héllo"); // false
 */
export const isAscii = /^[\s\x20-\x7E]*$/;

/**
 * Encodes UTF-8 text as base64.
 * @example PeprUtils.base64Encode("hi"); // "aGk="
 */
export function base64Encode(text: string): string {
  return Buffer.from(text).toString("base64");
}

/**
 * Decodes base64 as UTF-8 text.
 * @example PeprUtils.base64Decode("aGk="); // "hi"
 */
export function base64Decode(encoded: string): string {
  return Buffer.from(encoded, "base64").toString();
}

/**
 * Decodes in place each value of `data` that is ASCII text, and returns the keys left as base64.
 * @example const binaryKeys = PeprUtils.convertFromBase64Map(secret);
 */
export function convertFromBase64Map(object: { data?: Record<string, string> }): string[] {
  const data = (object.data ??= {});
  const skipped: string[] = [];
  for (const [key, encoded] of Object.entries(data)) {
    const text = base64Decode(encoded ?? "");
    if (isAscii.test(text)) data[key] = text;
    else skipped.push(key);
  }
  return skipped;
}

/**
 * Encodes in place each value of `data`, except those under the keys to skip.
 * @example PeprUtils.convertToBase64Map(secret, binaryKeys);
 */
export function convertToBase64Map(object: { data?: Record<string, string> }, skip: string[]): void {
  const data = (object.data ??= {});
  for (const [key, text] of Object.entries(data)) {
    if (!skip.includes(key)) data[key] = base64Encode(text ?? "");
  }
}
