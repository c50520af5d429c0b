// The scoped role has a right for each part of the context that a callback uses, and none for the others. Nothing
// but the callback's text says which those are.
import type { LiveBinding } from "../registry/describe.js";
import type { ContextUse } from "../registry/records.js";
import { unwrapped } from "./wrappers.js";

/** How each shows anywhere in a bundle, minified or not. `Function.apply` takes two arguments, and is left out. */
const SIGNS: Record<ContextUse, RegExp> = {
  setCondition: /\bsetCondition\b/,
  event: /["'`](Normal|Warning)["'`]/,
  apply: /\.apply\((?![\w$. ]+,)|[{,]\s*apply\s*(:\s*[\w$]+\s*)?[,}]/,
};
const USES = Object.keys(SIGNS) as ContextUse[];

/** Adds `uses` to the records. `bundle` is the module's whole code. */
export function noteContextUses(bindings: LiveBinding[], bundle: string): void {
  let anywhere: ContextUse[] | undefined;
  const inBundle = (): ContextUse[] =>
    (anywhere ??= USES.filter(use => new RegExp(`\\b${use}\\b`).test(bundle) && SIGNS[use].test(bundle)));
  for (const { record, binding } of bindings) {
    const callback = binding.watchCallback ?? binding.finalizeCallback ?? binding.generateCallback;
    if (!callback) continue;
    const text = Function.prototype.toString.call(unwrapped(callback));
    const { named, isPassedOn } = readCallback(text, binding.watchCallback ? 3 : 2);
    const uses = USES.filter(use => named.includes(use) || (isPassedOn && inBundle().includes(use)));
    if (uses.length > 0) record.uses = uses;
  }
}

/** The members of one parameter that a function names, and whether other code can get at the rest. */
function readCallback(text: string, position: number): { named: string[]; isPassedOn: boolean } {
  const { parameters, body } = split(text);
  const isOpaque = /\[native code\]|\barguments\b/.test(body);
  if (isOpaque || parameters.slice(0, position + 1).some(one => one.startsWith("...")))
    return { named: [], isPassedOn: true };
  const parameter = parameters[position];
  if (!parameter) return { named: [], isPassedOn: false };
  if (parameter.startsWith("{"))
    return { named: parameter.match(/\w+/g) ?? [], isPassedOn: parameter.includes("...") };

  const name = /^[\w$]*/.exec(parameter)![0].replaceAll("$", "\\$");
  const mentions = [
    ...body.matchAll(new RegExp(`(?<![\\w$])${name}(?![\\w$])(?:\\s*\\??\\.\\s*(\\w+))?`, "g")),
  ];
  return {
    named: mentions.flatMap(([, member]) => member ?? []),
    isPassedOn: mentions.some(([, member]) => !member),
  };
}

function split(text: string): { parameters: string[]; body: string } {
  const parameters: string[] = [];
  // An arrow function with one parameter needs no parentheses.
  if (/^(async\s+)?[\w$]+\s*=>/.test(text)) return { parameters, body: text };
  let start = text.indexOf("(") + 1;
  for (let at = start, depth = 0; at < text.length; at++) {
    const character = text[at]!;
    if (depth === 0 && ",)".includes(character)) {
      parameters.push(text.slice(start, at).trim());
      start = at + 1;
      if (character === ")") break;
    } else if ("([{".includes(character)) depth++;
    else if (")]}".includes(character)) depth--;
  }
  return { parameters, body: text.slice(start) };
}
