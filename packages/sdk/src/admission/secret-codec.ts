import { base64Decode, base64Encode, isAscii } from "../objects/base64.js";
import { setField } from "../objects/json.js";

/** The part of a Secret that is encoded. The API server sends null for a value of no bytes. */
export interface SecretData {
  data?: Record<string, string | null | undefined>;
}

/**
 * Shows a Secret's ASCII values to callbacks as text, and leaves the others as base64. It remembers
 * what it showed, so that a value which no callback changed goes back exactly as it came.
 */
export class SecretCodec {
  readonly #values = new Map<string, { shown: string; encoded: string }>();
  #hadNoData = false;

  /** Gives `secret` a new `data` for callbacks. The old one is not touched. */
  decode(secret: SecretData): void {
    this.#hadNoData = !secret.data;
    const data = (secret.data = { ...secret.data });
    for (const [key, encoded] of Object.entries(data)) {
      if (typeof encoded !== "string") continue;
      const text = base64Decode(encoded);
      this.#show(data, key, isAscii.test(text) ? text : encoded, encoded);
    }
  }

  /** Gives `secret` a new `data` for the API server. */
  encode(secret: SecretData): void {
    const entries = Object.entries(secret.data ?? {});
    if (entries.length === 0 && this.#hadNoData) delete secret.data;
    if (entries.length === 0) return;
    secret.data = Object.fromEntries(entries.map(([key, value]) => [key, this.#encoded(key, value)]));
  }

  read(secret: SecretData, key: string): Buffer | undefined {
    const value = secret.data && Object.hasOwn(secret.data, key) ? secret.data[key] : undefined;
    return value === undefined ? undefined : Buffer.from(this.#encoded(key, value) ?? "", "base64");
  }

  write(secret: SecretData, key: string, value: string | Uint8Array): void {
    const bytes = Buffer.from(value);
    const text = bytes.toString();
    const encoded = bytes.toString("base64");
    this.#show((secret.data ??= {}), key, isAscii.test(text) ? text : encoded, encoded);
  }

  #show(data: NonNullable<SecretData["data"]>, key: string, shown: string, encoded: string): void {
    this.#values.set(key, { shown, encoded });
    setField(data, key, shown);
  }

  #encoded(key: string, value: string | null | undefined): string | null | undefined {
    if (value === null || value === undefined) return value;
    const known = this.#values.get(key);
    return known?.shown === value ? known.encoded : base64Encode(String(value));
  }
}
