// A rule's modes and exceptions, as the engine's `ModuleEnforcement` applies them.
import { modeSettingsOf, isAnyKind, rulesByName, rulesExceptedBy } from "@pepr/sdk/host";
import type {
  BindingRecord,
  LiveBinding,
  ModuleSettings,
  PolicyException,
  ValidationMode,
} from "@pepr/sdk/host";
import { subjectOf } from "../evaluate/request.js";
import {
  and,
  call,
  either,
  equals,
  FALSE,
  has,
  ifElse,
  isOneOf,
  literal,
  loop,
  not,
  or,
  read,
  select,
  TRUE,
  unknown,
  variable,
} from "../expression/build.js";
import type { Expr } from "../expression/nodes.js";
import { namespaceOf, EMPTY_TEXT, REQUEST, textAt } from "./filters.js";

/** Where the rule has this mode. The first setting that names the namespace decides, by its longest pattern. */
export function hasMode(live: LiveBinding, settings: ModuleSettings, mode: ValidationMode): Expr {
  const rank = (pattern: string): number =>
    pattern.endsWith("*") ? pattern.length : Number.MAX_SAFE_INTEGER;
  const entries = modeSettingsOf(live, settings).flatMap(setting =>
    Object.entries(typeof setting === "string" ? { "*": setting } : setting).sort(
      ([a], [b]) => rank(b) - rank(a),
    ),
  );
  return entries.reduceRight(
    (other, [pattern, found]) =>
      either(matchesWildcard(namespaceOf(live.record), pattern), literal(found === mode), other),
    FALSE,
  );
}

/** Where one of the module's exceptions covers the rule, at the time `now` and from then on. */
export function isExcepted(
  { record, capability }: LiveBinding,
  settings: ModuleSettings,
  all: LiveBinding[],
  now: number,
): Expr {
  const byName = rulesByName([...new Set([capability, ...all.map(live => live.capability)])]);
  const own = settings.exceptions.filter(
    one =>
      rulesExceptedBy(one, byName).some(rule => rule.record === record) &&
      !(one.expires && Date.parse(one.expires) <= now),
  );
  return or(...own.map(exception => covers(exception, record)));
}

function covers(
  { expires, kinds, namespaces, names, labels = {}, users, groups }: PolicyException,
  binding: BindingRecord,
): Expr {
  const metadata = select(subjectOf(binding), "metadata");
  const anyOf = (patterns: string[] | undefined, test: (pattern: string) => Expr): Expr =>
    patterns ? or(...patterns.map(test)) : TRUE;
  const namespace = namespaceOf(binding);
  const given = textAt(metadata, "name");
  const name = ifElse(equals(given, EMPTY_TEXT), textAt(REQUEST, "name"), given);
  const user = select(REQUEST, "userInfo", "username");
  const group = variable("group");
  const memberships = read(select(REQUEST, "userInfo", "groups"), literal([]));
  return and(
    kinds
      ? isOneOf(isAnyKind(binding.kind) ? textAt(REQUEST, "kind", "kind") : literal(binding.kind.kind), kinds)
      : TRUE,
    anyOf(users, pattern => and(has(user), matchesWildcard(read(user, EMPTY_TEXT), pattern))),
    groups
      ? loop(
          "exists",
          group,
          memberships,
          anyOf(groups, pattern => matchesWildcard(group, pattern)),
        )
      : TRUE,
    anyOf(namespaces, pattern =>
      and(pattern === "*" ? not(equals(namespace, EMPTY_TEXT)) : TRUE, matchesWildcard(namespace, pattern)),
    ),
    anyOf(names, pattern => matchesWildcard(name, pattern)),
    ...Object.entries(labels).map(([key, value]) =>
      and(has(select(metadata, "labels", key)), equals(textAt(metadata, "labels", key), literal(value))),
    ),
    expires
      ? unknown({
          construct: "an exception that expires",
          advice: "CEL has no clock, so remove its date, or the exception.",
        })
      : TRUE,
  );
}

function matchesWildcard(text: Expr, pattern: string): Expr {
  if (pattern === "*") return TRUE;
  return pattern.endsWith("*")
    ? call("startsWith", text, literal(pattern.slice(0, -1)))
    : equals(text, literal(pattern));
}
