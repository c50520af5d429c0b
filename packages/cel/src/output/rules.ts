// How well each validation compiles.
import { PremiseReader, type LiveBinding, type Premises } from "@pepr/sdk/host";
import { evaluateCallback, givenUp, refuses, TOO_LARGE, type Behaviour } from "../evaluate/callback.js";
import { mightHold } from "../expression/might-hold.js";
import { FALSE, or, TRUE } from "../expression/build.js";
import { compact } from "../expression/compact.js";
import { ifNotTooLarge, TooLarge } from "../expression/step-budget.js";
import { obstaclesIn, type Expr, type Obstacle } from "../expression/nodes.js";
import type { Bundle } from "../parse/bundle.js";
import { textWithin } from "./limits.js";
import { holdsForAnyTypicalObject } from "./typical-object.js";

/** `exact`: CEL gives the callback's verdict. `partial`: CEL knows some of the objects that it approves. */
export type Grade = "exact" | "partial" | "not compiled";

export interface CompiledRule {
  live: LiveBinding;
  behaviour: Behaviour;
  premises: Premises;
  grade: Grade;
  /** It holds wherever the callback might do more than approve. */
  needsCallback: Expr;
  obstacles: Obstacle[];
}

/** `obstacle` is one that the module as a whole has. */
export function compileRule(bundle: Bundle, live: LiveBinding, obstacle?: Obstacle): CompiledRule {
  const reader = new PremiseReader(live);
  const compile = (): Assessment =>
    assess(obstacle ? givenUp(obstacle) : evaluateCallback(bundle, reader, live.record));
  const offset = bundle.definitionOf(reader.callback.value as object)?.range![0];
  const assessment = ifNotTooLarge(compile) ?? assess(givenUp({ ...TOO_LARGE, offset }));
  return { live, premises: reader.premises, ...assessment };
}

type Assessment = Omit<CompiledRule, "live" | "premises">;

function assess(behaviour: Behaviour): Assessment {
  const { givesUp, warns } = behaviour;
  const verdict = compact(refuses(behaviour));
  const needsCallback = compact(mightHold(or(givesUp, verdict, warns)));
  if (!textWithin(needsCallback)) throw new TooLarge();
  const obstacles = [givesUp, verdict, warns].flatMap(obstaclesIn);
  if (warns !== FALSE)
    obstacles.push({ construct: "an approval with a warning", advice: 'Use Deny, with the mode "warn".' });
  if (obstacles.length === 0) return { behaviour, grade: "exact", needsCallback, obstacles };
  return holdsForAnyTypicalObject(needsCallback)
    ? { behaviour, grade: "not compiled", needsCallback: TRUE, obstacles }
    : { behaviour, grade: "partial", needsCallback, obstacles };
}
