import { MAX_QUANTITY_LENGTH, parseAmount, printAmount, type Amount } from "./quantity-text.js";

/**
 * An exact amount of CPU, memory or any other resource. It never changes.
 * @example const total: Quantity = sdk.quantity("1Gi").add("512Mi");
 */
export class Quantity {
  readonly #amount: Amount;

  /** @internal */
  constructor(amount: Amount) {
    this.#amount = amount;
  }

  /**
   * -1 if this is the smaller, 0 if they are equal, and 1 if this is the larger.
   * @example sizes.sort((left, right) => sdk.quantity(left).compare(right));
   */
  compare(other: Quantity | string | number): -1 | 0 | 1 {
    const difference = this.#amount.nanos - quantity(other).#amount.nanos;
    return difference < 0n ? -1 : difference > 0n ? 1 : 0;
  }

  /**
   * Whether the amounts are the same, however they are written.
   * @example sdk.quantity("0.5").equals("500m");
   */
  equals(other: Quantity | string | number): boolean {
    return this.compare(other) === 0;
  }

  /**
   * Whether this is the smaller.
   * @example sdk.quantity("1G").isLessThan("1Gi");
   */
  isLessThan(other: Quantity | string | number): boolean {
    return this.compare(other) < 0;
  }

  /**
   * Whether this is the larger.
   * @example sdk.quantity("2500m").isGreaterThan(2);
   */
  isGreaterThan(other: Quantity | string | number): boolean {
    return this.compare(other) > 0;
  }

  /**
   * The sum, in the notation of the first amount that is not zero.
   * @example const total = ["1Gi", "512Mi"].reduce((sum, size) => sum.add(size), sdk.quantity(0));
   */
  add(other: Quantity | string | number): Quantity {
    return this.#plus(1n, quantity(other).#amount);
  }

  /**
   * The difference, which can be negative.
   * @example const left = sdk.quantity("4").subtract("250m");
   */
  subtract(other: Quantity | string | number): Quantity {
    return this.#plus(-1n, quantity(other).#amount);
  }

  /**
   * The nearest number, in whole units such as cores or bytes.
   * @example const cores = sdk.quantity("250m").toNumber();
   */
  toNumber(): number {
    return Number(`${this.#amount.nanos}e-9`);
  }

  /**
   * The text that Kubernetes would write, such as `1536Mi` for `1.5Gi`.
   * @example const memory = sdk.quantity("1Gi").add("512Mi").toString();
   */
  toString(): string {
    return printAmount(this.#amount);
  }

  /** @internal */
  toJSON(): string {
    return this.toString();
  }

  /** @internal Without it, `<` would compare the texts. */
  [Symbol.toPrimitive](hint: string): string | number {
    return hint === "number" ? this.toNumber() : this.toString();
  }

  #plus(sign: bigint, other: Amount): Quantity {
    const { nanos, notation } = this.#amount;
    return new Quantity({ nanos: nanos + sign * other.nanos, notation: nanos ? notation : other.notation });
  }
}

/**
 * Reads a quantity, such as `500m`, `1.5Gi` or `12e6`, exactly as Kubernetes does. Anything else throws.
 * @example const isTooLarge = sdk.quantity(container.resources?.limits?.memory ?? 0).isGreaterThan("2Gi");
 */
export function quantity(value: Quantity | string | number): Quantity {
  if (value instanceof Quantity) return value;
  const amount = (typeof value === "string" || typeof value === "number") && parseAmount(String(value));
  if (amount) return new Quantity(amount);
  const shown = typeof value === "string" ? JSON.stringify(value.slice(0, 80)) : String(value);
  const isTooLong = String(value).length > MAX_QUANTITY_LENGTH || /[eE][-+]?\d{5,}$/.test(String(value));
  throw new RangeError(
    isTooLong
      ? `${shown} is too long for a quantity. Write at most ${MAX_QUANTITY_LENGTH} characters, and an exponent of at most 4 digits.`
      : `${shown} is not a quantity. Write a number with an optional suffix, such as 2, 500m, 1.5Gi or 12e6.`,
  );
}
