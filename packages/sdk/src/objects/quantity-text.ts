const QUANTITY = /^([-+]?)(?=[\d.])(\d*)(?:\.(\d*))?(?:([KMGTPE])i|[eE]([-+]?0*\d{1,4})|([numkMGTPE]))?$/;
/** With the four digits of an exponent, this bounds the arithmetic that an object's author can ask for. */
export const MAX_QUANTITY_LENGTH = 1000;
/** From 10⁻⁹ up, in steps of a thousand. */
const DECIMAL = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY = ["", "K", "M", "G", "T", "P", "E"];
const NANOS = 10n ** 9n;
const MAX_BINARY_NANOS = (2n ** 63n - 1n) * NANOS;

export interface Amount {
  /** Billionths, which is the finest that Kubernetes keeps. */
  nanos: bigint;
  notation: "binary" | "decimal" | "exponent";
  /** The API server keeps the text of what looks canonical at a glance, such as `1.500`. */
  keptText?: string;
}

/** Undefined if the text is no quantity. The amount is rounded away from zero, to `10 ** precision`. */
export function parseAmount(text: string, precision: -9 | -3 = -9): Amount | undefined {
  const match = text.length <= MAX_QUANTITY_LENGTH && QUANTITY.exec(text);
  if (!match) return undefined;
  const [, sign, whole = "", fraction = "", binary, exponent, decimal = ""] = match;
  const digits = `${whole.replace(/^0+/, "") || "0"}${fraction}`;
  const scale = Number(exponent ?? 3 * DECIMAL.indexOf(decimal) - 9) - fraction.length;
  const looksCanonical = binary
    ? !fraction && digits.length + 3 * BINARY.indexOf(binary) <= 14 && Number(digits) % 8 !== 0
    : digits.length <= 18 && scale % 3 === 0 && scale >= precision && !/^0|000$/.test(digits);

  const size = BigInt(digits) * 1024n ** BigInt(BINARY.indexOf(binary ?? ""));
  const step = 10n ** BigInt(Math.abs(scale - precision));
  const exact = (scale >= precision ? size * step : (size + step - 1n) / step) * 10n ** BigInt(precision + 9);
  const nanos = binary && exact > MAX_BINARY_NANOS ? MAX_BINARY_NANOS : exact;
  return {
    nanos: sign === "-" ? -nanos : nanos,
    notation: binary ? "binary" : exponent ? "exponent" : "decimal",
    keptText: looksCanonical ? text : undefined,
  };
}

/** As the API server writes it: `0.5` is `500m`, and `1024Mi` is `1Gi`. */
export function printAmount({ nanos, notation, keptText }: Amount): string {
  if (keptText) return keptText;
  if (nanos === 0n) return "0";
  if (nanos < 0n) return `-${printAmount({ nanos: -nanos, notation })}`;
  if (notation === "binary" && nanos % NANOS === 0n && nanos >= 1024n * NANOS) {
    const [amount, steps] = factorOut(nanos / NANOS, 1024n);
    if (steps < BINARY.length) return `${amount}${BINARY[steps]}${steps ? "i" : ""}`;
  }
  const [amount, steps] = factorOut(nanos, 1000n);
  const isExponent = notation === "exponent" ? steps !== 3 : steps >= DECIMAL.length;
  return `${amount}${isExponent ? `e${3 * steps - 9}` : DECIMAL[steps]}`;
}

/** The text that the API server stores for a quantity. Undefined if it is none. */
export function canonicalQuantity(text: string, precision: -9 | -3): string | undefined {
  const amount = parseAmount(text, precision);
  if (!amount) return undefined;
  const printed = printAmount(amount);
  // Past its largest suffix, the API server writes the digits alone: it stores `1000E` as `1`.
  return amount.notation === "decimal" ? printed.replace(/e\d+$/, "") : printed;
}

function factorOut(amount: bigint, base: bigint): [rest: bigint, steps: number] {
  let steps = 0;
  for (; amount % base === 0n; steps++) amount /= base;
  return [amount, steps];
}
