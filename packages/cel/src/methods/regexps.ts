import { call, either, literal } from "../expression/build.js";
import type { Expr } from "../expression/nodes.js";
import { textOf } from "../evaluate/coercion.js";
import { hasWideCharacter } from "../evaluate/text.js";
import type { Run } from "../evaluate/run.js";
import { boolean, UNDEFINED, type Leaf, type Value } from "../evaluate/values.js";
import { translateRegex, Untranslatable } from "../regex/translate.js";

type Pattern = Pick<Leaf & { type: "regexp" }, "source" | "flags">;

export const REGEXP_METHODS: Record<string, (run: Run, pattern: Pattern, args: Value[]) => Value> = {
  test(run, pattern, [subject = UNDEFINED]) {
    // With these, a test moves the position from which the next one starts.
    if (/[gy]/.test(pattern.flags)) return run.giveUp("test with the flag g or y", "Remove the flag.");
    return boolean(
      matches(pattern, textOf(run, subject), (construct, advice) => run.unknown(construct, advice)),
    );
  },
};

/** Whether a text has a match. */
export function matches(
  { source, flags }: Pattern,
  subject: Expr,
  unknown: (construct: string, advice: string) => Expr,
): Expr {
  if (subject.op === "literal")
    return literal((subject.value as string).search(new RegExp(source, flags)) !== -1);
  if (subject.op === "if") {
    const [test, then, otherwise] = subject.args as [Expr, Expr, Expr];
    if (then.op === "literal" || otherwise.op === "literal")
      return either(
        test,
        ...([then, otherwise].map(part => matches({ source, flags }, part, unknown)) as [Expr, Expr]),
      );
  }
  try {
    const { pattern, countsUnits } = translateRegex(source, flags);
    const test = call("matches", subject, literal(pattern));
    if (!countsUnits) return test;
    return either(
      hasWideCharacter(subject),
      unknown("a regular expression that would count an emoji as two characters", "Give it the flag u."),
      test,
    );
  } catch (error) {
    if (!(error instanceof Untranslatable)) throw error;
    return unknown(
      `a regular expression with ${error.message}`,
      "CEL has RE2's syntax, so split it into several tests.",
    );
  }
}
