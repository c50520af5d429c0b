import { isJsonObject } from "../objects/json.js";

/** A place in a JSON document. Reading it as the wrong type adds a problem that names the place. */
export class Field {
  readonly #value: unknown;
  readonly #path: string;
  readonly #problems: string[];

  constructor(value: unknown, path: string, problems: string[]) {
    // Pepr's templates write `{}` for a setting of any type that is not in use.
    const isBlank = value === null || (isJsonObject(value) && Object.keys(value).length === 0);
    this.#value = isBlank ? undefined : value;
    this.#path = path;
    this.#problems = problems;
  }

  get isSet(): boolean {
    return this.#value !== undefined;
  }

  at(key: string): Field {
    const map = this.#asMap();
    const path = this.#path ? `${this.#path}.${key}` : key;
    return new Field(Object.hasOwn(map, key) ? map[key] : undefined, path, this.#problems);
  }

  /** With no fallback, the field is required. */
  text(expected = "text", pattern = /^/, fallback?: string): string {
    if (typeof this.#value === "string" && pattern.test(this.#value)) return this.#value;
    if (this.isSet || fallback === undefined) this.refuse(expected);
    return fallback ?? "";
  }

  /** Text, or a number or boolean turned into text. */
  scalar(): string {
    return ["number", "boolean"].includes(typeof this.#value) ? String(this.#value) : this.text();
  }

  choice<T extends string>(choices: readonly T[], fallback?: T): T {
    const chosen = choices.find(choice => choice === this.#value);
    if (!chosen && (this.isSet || !fallback)) this.refuse(`one of ${choices.map(c => `"${c}"`).join(", ")}`);
    return chosen ?? fallback ?? choices[0]!;
  }

  integer(min: number, max: number, fallback: number): number {
    const value = this.#value ?? fallback;
    if (typeof value === "number" && Number.isInteger(value) && value >= min && value <= max) return value;
    this.refuse(`a whole number from ${min} to ${max}`);
    return fallback;
  }

  flag(): boolean {
    if (this.isSet && typeof this.#value !== "boolean") this.refuse("true or false");
    return this.#value === true;
  }

  list<T>(read: (item: Field) => T): T[] {
    if (this.isSet && !Array.isArray(this.#value)) this.refuse("a list");
    const items: unknown[] = Array.isArray(this.#value) ? this.#value : [];
    return items.map((item, index) => read(new Field(item, `${this.#path}[${index}]`, this.#problems)));
  }

  map<T>(read: (value: Field) => T): Record<string, T> {
    return Object.fromEntries(Object.keys(this.#asMap()).map(key => [key, read(this.at(key))]));
  }

  /** The named fields that are set, each read in the same way. */
  pick<K extends string, T>(keys: K[], read: (value: Field) => T): Partial<Record<K, T>> {
    const present = keys.filter(key => this.at(key).isSet);
    return Object.fromEntries(present.map(key => [key, read(this.at(key))])) as Partial<Record<K, T>>;
  }

  /** For an object in which a misspelled key must not pass unnoticed. */
  refuseOtherKeys(known: string[]): void {
    for (const key of Object.keys(this.#asMap()).filter(key => !known.includes(key))) {
      this.#problems.push(`${this.#path}.${key} is not known; use only ${known.join(", ")}.`);
    }
  }

  refuse(expected: string): void {
    const found = this.isSet ? JSON.stringify(this.#value).slice(0, 80) : "missing";
    const problem = `${this.#path || "package.json"} is ${found}; set it to ${expected}.`;
    if (this.#problems.at(-1) !== problem) this.#problems.push(problem);
  }

  #asMap(): Record<string, unknown> {
    if (isJsonObject(this.#value)) return this.#value;
    if (this.isSet) this.refuse("an object");
    return {};
  }
}
