import type * as Js from "estree";
import { and, either, FALSE, not, or, TRUE } from "../expression/build.js";
import type { Expr } from "../expression/nodes.js";
import { nullish, truthy } from "./coercion.js";
import { iterable } from "./lists.js";
import { iterate } from "./loops.js";
import { entriesOf, memberNamed } from "./members.js";
import { strictlyEqual } from "./operators.js";
import { bind } from "./destructuring.js";
import type { Run } from "./run.js";
import { innerScope } from "./scopes.js";
import { boolean, choose, NEVER, record, UNDEFINED, type Scope, type Value } from "./values.js";

/** When a statement leaves in each way. Otherwise the next one runs. */
export interface Completion {
  returns: Expr;
  value: Value;
  breaks: Expr;
  continues: Expr;
}

const NORMAL: Completion = { returns: FALSE, value: NEVER, breaks: FALSE, continues: FALSE };
const COUNTING = "Use for…of, some, every or filter.";
const UNSUPPORTED: Record<string, [construct: string, advice: string]> = {
  ForStatement: ["a for or while loop", COUNTING],
  WhileStatement: ["a for or while loop", COUNTING],
  DoWhileStatement: ["a do loop", COUNTING],
  TryStatement: ["try", "Test for the bad case first, with an if."],
  LabeledStatement: ["a label", "Move the inner loop into a function, and return from it."],
};

export function executeBlock(run: Run, statements: readonly Js.Node[], outer: Scope): Completion {
  const scope = innerScope(outer);
  for (const statement of statements)
    if (statement.type === "FunctionDeclaration")
      bind(run, statement.id, run.evaluate(statement, scope), scope, "declare");
  return sequence(
    run,
    statements.map(statement => () => execute(run, statement, scope)),
  );
}

function sequence(run: Run, parts: (() => Completion)[]): Completion {
  for (const [at, part] of parts.entries()) {
    const first = part();
    const hasLeft = or(first.returns, first.breaks, first.continues);
    if (hasLeft === TRUE) return first;
    if (hasLeft === FALSE) continue;
    const rest = run.assuming(not(hasLeft), () => sequence(run, parts.slice(at + 1)));
    const leaves = (way: Way, ...others: Way[]): Expr =>
      or(first[way], and(...others.map(other => not(first[other])), rest[way]));
    return {
      returns: leaves("returns", "breaks", "continues"),
      value: choose(first.returns, first.value, rest.value),
      breaks: leaves("breaks", "returns", "continues"),
      continues: leaves("continues", "returns", "breaks"),
    };
  }
  return NORMAL;
}

type Way = Exclude<keyof Completion, "value">;

function execute(run: Run, statement: Js.Node, scope: Scope): Completion {
  run.at(statement);
  switch (statement.type) {
    case "EmptyStatement":
    case "FunctionDeclaration":
      return NORMAL;
    case "ExpressionStatement":
      run.evaluate(statement.expression, scope);
      return NORMAL;
    case "VariableDeclaration":
      for (const { id, init } of statement.declarations) {
        if (statement.kind !== "var")
          bind(run, id, init ? run.evaluate(init, scope) : UNDEFINED, scope, "declare");
        else if (init) bind(run, id, run.evaluate(init, scope), scope, "assign");
      }
      return NORMAL;
    case "BlockStatement":
      return executeBlock(run, statement.body, scope);
    case "ReturnStatement":
      return {
        ...NORMAL,
        returns: TRUE,
        value: statement.argument ? run.evaluate(statement.argument, scope) : UNDEFINED,
      };
    case "ThrowStatement":
      run.evaluate(statement.argument, scope);
      run.throwIf();
      return NORMAL;
    case "BreakStatement":
      return { ...NORMAL, breaks: TRUE };
    case "ContinueStatement":
      return { ...NORMAL, continues: TRUE };
    case "IfStatement": {
      const { test, consequent, alternate } = statement;
      const otherwise = (): Completion => (alternate ? execute(run, alternate, scope) : NORMAL);
      return branch(run, truthy(run.evaluate(test, scope)), () => execute(run, consequent, scope), otherwise);
    }
    case "SwitchStatement":
      return executeSwitch(run, statement, scope);
    case "ForOfStatement":
    case "ForInStatement":
      return executeLoop(run, statement, scope);
    default:
      run.giveUp(
        ...(UNSUPPORTED[statement.type] ?? [`a ${statement.type}`, "Use plain functions, if and for…of."]),
      );
      return NORMAL;
  }
}

function branch(run: Run, test: Expr, then: () => Completion, otherwise: () => Completion): Completion {
  if (test.op === "literal") return test === TRUE ? then() : otherwise();
  const [a, b] = [run.assuming(test, then), run.assuming(not(test), otherwise)];
  const leaves = (way: Way): Expr => either(test, a[way], b[way]);
  return {
    returns: leaves("returns"),
    value: choose(test, a.value, b.value),
    breaks: leaves("breaks"),
    continues: leaves("continues"),
  };
}

function executeSwitch(run: Run, { discriminant, cases }: Js.SwitchStatement, scope: Scope): Completion {
  const value = run.evaluate(discriminant, scope);
  const from = (start: number): Completion =>
    start === -1
      ? NORMAL
      : executeBlock(
          run,
          cases.slice(start).flatMap(({ consequent }) => consequent),
          scope,
        );
  const tryCase = (at: number): Completion => {
    if (at === cases.length) return from(cases.findIndex(({ test }) => !test));
    const { test } = cases[at]!;
    const matches = test ? strictlyEqual(run, value, run.evaluate(test, scope)) : FALSE;
    return branch(
      run,
      matches,
      () => from(at),
      () => tryCase(at + 1),
    );
  };
  return { ...tryCase(0), breaks: FALSE };
}

function executeLoop(run: Run, statement: Js.ForOfStatement | Js.ForInStatement, outer: Scope): Completion {
  const { left, right, body } = statement;
  if ("await" in statement && statement.await) run.giveUp("for await", "Use for…of.");
  const subject = run.evaluate(right, outer);
  const keys = (): Value =>
    run.cases(subject, leaf => entriesOf(run, nullish(leaf) === TRUE ? record({}) : leaf, key => key));
  let mayBreak = false;
  const { exits, value } = iterate(
    run,
    iterable(run, statement.type === "ForInStatement" ? keys() : subject),
    item => {
      const scope = innerScope(outer);
      const isDeclared = left.type === "VariableDeclaration";
      bind(
        run,
        isDeclared ? left.declarations[0]!.id : left,
        item,
        scope,
        isDeclared && left.kind !== "var" ? "declare" : "assign",
      );
      const round = execute(run, body, scope);
      mayBreak ||= round.breaks !== FALSE;
      const returns = round.breaks === FALSE ? TRUE : round.returns;
      return {
        exits: or(round.returns, round.breaks),
        value: record({ returns: boolean(returns), value: round.value }),
      };
    },
  );
  const returns = mayBreak ? and(exits, truthy(memberNamed(run, value, "returns"))) : exits;
  return { ...NORMAL, returns, value: memberNamed(run, value, "value") };
}
