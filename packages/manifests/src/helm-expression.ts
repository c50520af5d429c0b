// A module's objects are described once. Wherever a Helm value has a say they hold an Expression,
// which has both its result for the values at hand and the Go template that computes it.

export class Expression<T = unknown> {
  readonly value: T;
  readonly template: string;
  /** Whether the field that holds it is left out when the result is empty. */
  readonly isOptional: boolean;

  constructor(value: T, template: string, isOptional = false) {
    this.value = value;
    this.template = template;
    this.isOptional = isOptional;
  }
}

export type Expressions<T> = { [K in keyof T]-?: Expression<T[K]> };

/** Named templates that the expressions below call. */
export const NAMED_TEMPLATES = `{{/* As JSON: .items, less each one whose .key a later one repeats. */}}
{{- define "pepr.lastOfEach" -}}
{{- $kept := list -}}
{{- $seen := dict -}}
{{- range reverse .items -}}
{{- if not (hasKey $seen (get . $.key)) -}}
{{- $_ := set $seen (get . $.key) true -}}
{{- $kept = prepend $kept . -}}
{{- end -}}
{{- end -}}
{{- toJson $kept -}}
{{- end -}}

{{/* Helm removes a key that is set to null only if the chart has a default for it. This removes the rest. */}}
{{- define "pepr.dropNulls" -}}
{{- range $key, $value := . -}}
{{- if kindIs "invalid" $value }}{{ $_ := unset $ $key }}{{ end -}}
{{- if kindIs "map" $value }}{{ include "pepr.dropNulls" $value }}{{ end -}}
{{- end -}}
{{- end -}}
`;

/** One expression for each field of `values`, which the chart has at `path`. A missing field is null. */
export function valuesAt<T extends object>(path: string, values: T): Expressions<T> {
  const get = (_: object, key: string): Expression =>
    new Expression(values[key as keyof T] ?? null, `${path}.${key}`);
  return new Proxy({}, { get }) as Expressions<T>;
}

/** A field of a map that may be missing itself, as a new value is under `helm upgrade --reuse-values`. */
export function fieldOf(map: Expression, key: string): Expression {
  const fields = withDefault(map, {});
  const value = Object.hasOwn(fields.value as object, key)
    ? (fields.value as Record<string, unknown>)[key]
    : "";
  return new Expression(value, call("get", fields, key));
}

export function constant<T>(value: T): Expression<T> {
  return new Expression(value, templateOf(value));
}

/** Plain JSON, with each expression replaced by its result. */
export function evaluate(node: unknown): unknown {
  if (node instanceof Expression) return node.value;
  if (Array.isArray(node)) return node.map(evaluate);
  if (typeof node !== "object" || node === null) return node;
  const kept = Object.entries(node).filter(
    ([, field]) => !(field instanceof Expression && field.isOptional && isEmpty(field.value)),
  );
  return Object.fromEntries(kept.map(([key, field]) => [key, evaluate(field)]));
}

/** What Go templates count as false. */
export function isEmpty(value: unknown): boolean {
  return typeof value === "object" && value !== null ? Object.keys(value).length === 0 : !value;
}

/** The field that holds the result is left out if it is empty. */
export function optional({ value, template }: Expression): Expression {
  return new Expression(value, template, true);
}

export function choose(condition: Expression, then: unknown, otherwise: unknown): Expression {
  const template = call("ternary", then, otherwise, new Expression(0, `(not ${call("empty", condition)})`));
  return new Expression(evaluate(isEmpty(condition.value) ? otherwise : then), template);
}

/** Helm's `default`: `first`, or `second` if that is empty. */
export function withDefault(first: Expression, second: unknown): Expression {
  return new Expression(evaluate(isEmpty(first.value) ? second : first), call("default", second, first));
}

export function both(first: Expression, second: Expression): Expression {
  return new Expression(!isEmpty(first.value) && !isEmpty(second.value), call("and", first, second));
}

/** Compares the two as text, since Helm reads a number as an integer or a float by where it came from. */
export function equals(first: Expression, second: string | number): Expression {
  const text = new Expression(0, call("toString", first));
  return new Expression(String(first.value) === String(second), call("eq", text, String(second)));
}

/** Puts `text` in place of the `%v` in `pattern`. */
export function format(pattern: string, text: Expression): Expression {
  return new Expression(pattern.split("%v").join(String(text.value)), call("printf", pattern, text));
}

export function not(condition: Expression): Expression {
  return new Expression(isEmpty(condition.value), call("not", condition));
}

export function concat(...lists: (unknown[] | Expression)[]): Expression<unknown[]> {
  // Helm turns a value that is set to null into nil.
  const safe = lists.map(list => (list instanceof Expression ? withDefault(list, []) : list));
  return new Expression((evaluate(safe) as unknown[][]).flat(), call("concat", ...safe));
}

/** Of two maps with the same key, the earlier wins. */
export function merge(...maps: (object | Expression)[]): Expression {
  const safe = maps.map(map => (map instanceof Expression ? withDefault(map, {}) : map));
  return new Expression(
    Object.assign({}, ...(evaluate(safe) as object[]).reverse()),
    call("merge", {}, ...safe),
  );
}

/** The API server refuses a list in which a key repeats. */
export function lastOfEach(key: string, items: Expression<unknown[]>): Expression {
  const list = items.value as Record<string, unknown>[];
  const last = new Map(list.map(item => [item[key], item]));
  return new Expression(
    list.filter(item => last.get(item[key]) === item),
    `(fromJsonArray ${call("include", "pepr.lastOfEach", { key, items })})`,
  );
}

export function commaList(list: Expression<string[]>): Expression {
  return new Expression(concat(list).value.join(","), call("join", ",", list));
}

/** Turns a list of names into a list of `{ name }`. */
export function references(names: Expression<string[]>): Expression {
  const json = call("printf", '[{"name":"%s"}]', new Expression(0, call("join", '"},{"name":"', names)));
  const list = concat(names).value.map(name => ({ name }));
  return choose(names, new Expression(list, `(fromJsonArray ${json})`), []);
}

/** JSON for an environment variable, in which the kubelet would otherwise expand `$(NAME)` and `$$`. */
export function envJson(node: object): Expression<string> {
  const json = goJson(evaluate(node)).replaceAll("$", "\\u0024");
  return new Expression(json, `(replace "$" "\\\\u0024" ${call("toJson", node)})`);
}

/** JSON on several lines, which is YAML that a person can edit. */
export function prettyJson(node: Expression): Expression<string> {
  return new Expression(goJson(node.value, "\n"), call("toPrettyJson", node));
}

/** Spelled as Go spells it, with sorted keys and HTML escaped, so that Helm and YAML give the same objects. */
function goJson(value: unknown, newline = ""): string {
  if (typeof value !== "object" || value === null) {
    return JSON.stringify(value).replace(
      /[<>&\u2028\u2029]/g,
      character => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
  }
  const inner = newline && `${newline}  `;
  const parts = Array.isArray(value)
    ? value.map(item => goJson(item, inner))
    : Object.entries(value)
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([key, field]) => `${goJson(key)}:${newline && " "}${goJson(field, inner)}`);
  const body = parts.length > 0 ? inner + parts.join(`,${inner}`) + newline : "";
  return Array.isArray(value) ? `[${body}]` : `{${body}}`;
}

function call(name: string, ...operands: unknown[]): string {
  return `(${[name, ...operands.map(templateOf)].join(" ")})`;
}

function templateOf(node: unknown): string {
  if (node instanceof Expression) return node.template;
  if (Array.isArray(node)) return call("list", ...(node as unknown[]));
  if (typeof node === "object" && node !== null) return call("dict", ...Object.entries(node).flat());
  return JSON.stringify(node);
}
