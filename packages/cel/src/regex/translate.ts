// JavaScript's regular expressions as RE2's, which CEL has. Each class is spelled out, since `.`, `\s` and the
// flag `i` mean something else there.
import { RegExpParser, type AST } from "@eslint-community/regexpp";
import {
  ASCII,
  common,
  complementOf,
  ESCAPES,
  EVERYTHING,
  inBothCases,
  LINE_ENDS,
} from "./character-sets.js";
import { printSet, setOf, SURROGATES, type CharacterSet } from "./character-sets.js";

export interface Translation {
  pattern: string;
  /** Without the flag `u`, JavaScript sees an emoji as two characters, and for this pattern that can matter. */
  countsUnits: boolean;
}

/** Names what RE2 lacks. */
export class Untranslatable extends Error {}

type Single = AST.Character | AST.CharacterSet | AST.CharacterClass;

/** RE2's limit on a count, and on the product of nested ones. */
const MAX_REPEATS = 1000;

export function translateRegex(source: string, flags: string): Translation {
  const refused =
    /[myv]/.exec(flags)?.[0] ?? (flags.includes("i") && flags.includes("u") ? "i with u" : undefined);
  if (refused) throw new Untranslatable(`the flag ${refused}`);
  const tree = new RegExpParser().parsePattern(source, 0, source.length, { unicode: flags.includes("u") });
  const translator = new Translator(flags);
  return { pattern: translator.alternatives(tree, 1), countsUnits: translator.countsUnits };
}

class Translator {
  countsUnits = false;
  readonly #flags: string;

  constructor(flags: string) {
    this.#flags = flags;
  }

  alternatives({ alternatives }: { alternatives: AST.Alternative[] }, repeats: number): string {
    return alternatives
      .map(({ elements }) => elements.map(one => this.#element(one, repeats)).join(""))
      .join("|");
  }

  #element(element: AST.Element, repeats: number): string {
    switch (element.type) {
      case "Assertion":
        if (element.kind === "lookahead" || element.kind === "lookbehind")
          throw new Untranslatable(`a ${element.kind}`);
        // `\B` holds between the halves of a pair.
        if (element.kind === "word" && element.negate) this.countsUnits = true;
        return element.raw;
      case "Group":
      case "CapturingGroup":
        if (element.type === "Group" && element.modifiers) throw new Untranslatable("a group with flags");
        return `(?:${this.alternatives(element, repeats)})`;
      case "Quantifier":
        return this.#quantifier(element, repeats);
      case "Backreference":
      case "ExpressionCharacterClass":
        throw new Untranslatable(element.raw);
      default:
        return this.#single(element);
    }
  }

  #quantifier({ element, min, max }: AST.Quantifier, outer: number): string {
    const repeats = outer * Math.max(1, max === Infinity ? min : max);
    if (repeats > MAX_REPEATS) throw new Untranslatable(`a count above ${MAX_REPEATS}`);
    const counts = `{${min},${max === Infinity ? "" : max}}`;
    return this.#element(element, repeats) + ({ "{0,}": "*", "{1,}": "+", "{0,1}": "?" }[counts] ?? counts);
  }

  #single(element: Single): string {
    const set = this.#setOf(element);
    const halves = common(set, SURROGATES);
    if (halves.length === 0) return printSet(set);
    const takesAllPairs = set.at(-1)![1] === 0x10ffff && halves[0]![0] === 0xd800 && halves[0]![1] === 0xdfff;
    if (!this.#flags.includes("u") && !(takesAllPairs && endsBetweenCharacters(element)))
      this.countsUnits = true;
    // No text from the API server has half of a pair.
    return printSet(takesAllPairs ? set : common(set, complementOf(SURROGATES)));
  }

  #setOf(element: Single | AST.CharacterClassElement): CharacterSet {
    if (element.type === "Character") return this.#written(element.value, element.value);
    if (element.type === "CharacterClassRange") return this.#written(element.min.value, element.max.value);
    if (element.type === "CharacterClass") {
      const set = setOf(...element.elements.flatMap(one => this.#setOf(one)));
      return element.negate ? complementOf(set) : set;
    }
    if (element.type !== "CharacterSet" || element.kind === "property") throw new Untranslatable(element.raw);
    if (element.kind === "any") return this.#flags.includes("s") ? EVERYTHING : complementOf(LINE_ENDS);
    return element.negate ? complementOf(ESCAPES[element.kind]) : ESCAPES[element.kind];
  }

  #written(first: number, last: number): CharacterSet {
    if (!this.#flags.includes("i")) return [[first, last]];
    if (last > ASCII[0]![1]) throw new Untranslatable("the flag i with a letter beyond ASCII");
    return inBothCases([[first, last]]);
  }
}

/** Whether a class that takes both halves of a pair is repeated so that it need never share one with the next. */
function endsBetweenCharacters({ parent }: Single): boolean {
  if (parent.type !== "Quantifier" || parent.max !== Infinity || parent.min > 1) return false;
  if (parent.min === 0) return true;
  const { elements, parent: around } = parent.parent;
  const next = elements[elements.indexOf(parent) + 1];
  if (!next) return around.type === "Pattern";
  return next.type === "Character" || (next.type === "Assertion" && next.kind === "end");
}
