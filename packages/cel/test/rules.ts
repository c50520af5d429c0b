// Rules from a grammar. `<text>` is a hole for an expression of that sort, and `<text+>` one inside a loop, where `x`
// is the item and `y` that of the loop around it. Sorts are mixed on purpose, as careless code does.
import fc from "fast-check";
import { KEYS, TEXTS } from "./objects.js";

const PATTERNS = [
  "/^a/",
  "/b$/",
  "/^.$/",
  "/^.$/u",
  "/^..$/",
  "/^.+$/",
  "/^.+.+$/",
  "/^[^a]*b/",
  "/^\\s/",
  "/^\\S+$/",
  "/\\bb/",
  "/\\B/",
  "/^[a-k]+$/i",
  "/a.b/s",
  "/a.b/",
  "/^\\d{1,2}$/",
  "/^(a|1)?$/",
  "/^[^/:]+[/:]/",
  "/😀/",
  "/^😀{2}$/u",
  "/a(?=b)/",
  "/^b/m",
  "/[^]/",
  "/[]/",
  "/^\\W$/",
];

/** Declared before the rules. `seen` and `mode` change. */
export const CONSTANTS = `
const LIST = ["a", "b", "1"]; const SET = new Set(["a", 1, null]); const TABLE = { a: 1, b: "a", 0: false };
const MAP = new Map([["a", 1], ["1", "b"], [0, ["a"]]]);
const seen = new Set(["a"]); let mode = "a";
When.length || (seen.add("b"), (mode = "b"));
function orElse(value, fallback = "a") { return value || fallback; }`;

const PLACES = {
  Pod: {
    any: [
      "o.spec.securityContext",
      "o.spec.hostPID",
      "o.spec.securityContext?.runAsNonRoot",
      "o.spec.containers[0].livenessProbe?.tcpSocket.port",
      "o.spec.volumes?.[0]?.projected?.sources",
      "r.OldResource",
      "o.spec.nothing",
    ],
    text: [
      "o.spec.containers[0].image",
      "o.spec.containers.at(-1).workingDir",
      "o.spec.containers[1]?.workingDir",
      "r.Request.userInfo.username",
    ],
    number: ["o.spec.securityContext?.runAsUser", "o.spec.terminationGracePeriodSeconds"],
    list: [
      "sdk.containers(r)",
      "o.spec.containers",
      "o.spec.volumes",
      "o.spec.initContainers",
      "o.spec.containers[0].args",
    ],
    map: ["o.spec.nodeSelector", "o.spec.securityContext"],
    inItem: {
      any: ["?.securityContext", ".tty", ".hostPath"],
      text: [".image", "?.name", ".workingDir"],
      number: [".securityContext?.runAsUser", ".hostPort"],
      list: [".ports", "?.args"],
      map: [".resources?.limits"],
    },
  },
  Widget: {
    any: ["o.spec", "o.spec?.a", "o.spec.b", "o.spec?.a?.a", "o.spec.a.b"],
    text: ["o.spec?.name", "o.spec.a", "o.spec?.b"],
    number: ["o.spec?.a", "o.spec?.b"],
    list: ["o.spec?.items", "o.spec?.a"],
    map: ["o.spec", "o.spec?.a"],
    inItem: { any: ["?.a"], text: [".a"], number: ["?.b"], list: ["?.a"], map: [""] },
  },
};

const quoted = texts => texts.map(text => JSON.stringify(text));

const LEAVES = {
  bool: ["r.HasLabel('a')", "r.HasAnnotation('constructor')", "r.IsDryRun"],
  any: ["null", "undefined", "true", "false"],
  text: ["o.metadata.annotations?.a", "o.metadata.labels?.b", "o.metadata.annotations?.['in'] ?? ''", "mode"],
  number: ["0", "1", "2", "-1", "1.5", "80"],
  list: ["LIST", "[]"],
  map: ["o.metadata.labels", "o.metadata.annotations", "TABLE"],
  word: quoted([...TEXTS.slice(0, 12), "😀", "\ud83d", "constructor"]),
  key: quoted(KEYS),
  pattern: PATTERNS,
};

const FORMS = {
  bool: [
    "!<any>",
    "<any>",
    "<bool> && <bool>",
    "<bool> || <bool>",
    "!<bool>",
    "<any> === <any>",
    "<any> == <any>",
    "<any> == null",
    "<any> !== undefined",
    "<text> === <word>",
    "<text> !== <text>",
    "<number> === <number>",
    "<number> > <number>",
    "<number> <= <number>",
    "<any> < <number>",
    "<text> >= <text>",
    "typeof <any> === 'string'",
    "typeof <any> === 'object'",
    "typeof <number> === 'number' && <number> > 1",
    "Array.isArray(<any>)",
    "<text>.startsWith(<word>)",
    "<text>?.endsWith(<text>)",
    "<text>?.includes(<word>)",
    "<pattern>.test(<text>)",
    "<text>?.match(<pattern>)",
    "<list>.some(x => <bool+>)",
    "<list>?.every(x => <bool+>)",
    "(<list> ?? []).some(x => <bool+>)",
    "<list>?.find(x => <bool+>)",
    "<list>?.includes(<any>)",
    "<list>?.length > 0",
    "LIST.includes(<text>)",
    "SET.has(<any>)",
    "seen.has(<text>)",
    "<key> in <map>",
    "<text> in (<map> ?? {})",
    "Object.hasOwn(<map> ?? {}, <text>)",
    "<map>?.hasOwnProperty(<key>)",
    "r.HasLabel(<text>)",
  ],
  any: [
    "<text>",
    "<number>",
    "<bool>",
    "<list>",
    "<any> ?? <any>",
    "<any> || <any>",
    "<any> && <any>",
    "<bool> ? <any> : <any>",
    "<map>?.[<key>]",
    "<map>?.[<text>]",
    "MAP.get(<any>)",
    "<list>?.[0]",
    "<list>?.at(-1)",
    "<list>?.[1]",
    "<list>?.find(x => <bool+>)?.name",
    "(({ a = 1, b }) => a || b)(<map>)",
    "orElse(<any>)",
  ],
  text: [
    "<word>",
    "<text> ?? <word>",
    "`${<any>}`",
    "<text> + <word>",
    "String(<number>)",
    "<text>?.toLowerCase()",
    "<text>?.trim()",
    "<text>?.slice(<number>)",
    "<text>?.slice(0, <number>)",
    "<text>?.split(':')[0]",
    "<text>?.split('/').at(-1)",
    "<map>?.[<key>]",
    "<list>?.map(x => <text+>).join()",
    "orElse(<text>)",
  ],
  number: [
    "<text>?.length",
    "<list>?.length",
    "<number> + <number>",
    "<number> - 1",
    "<number> * <number>",
    "<number> / 2",
    "<number> ?? 0",
    "Number(<any>)",
    "parseInt(<text>)",
    "<text>?.indexOf('b')",
    "<list>?.filter(x => <bool+>).length",
    "new Set(<list>).size",
  ],
  list: [
    "<list> ?? []",
    "<list>?.filter(x => <bool+>)",
    "<list>?.map(x => <any+>)",
    "<list>?.flatMap(x => <list+> ?? [])",
    "[<any>, <any>]",
    "[...(<list> ?? []), <any>]",
    "<list>?.filter(Boolean)",
    "<list>?.concat(<any>)",
    "Object.keys(<map> ?? {})",
    "Object.values(<map>)",
    "Object.entries(<map> ?? {}).map(([k, x]) => k + <text+>)",
    "<text>?.split(',')",
    "[...new Set(<list>)]",
    "[<text>, <word>].sort()",
    "[...new Set([<text>, <text>])]",
  ],
  map: ["<map> ?? {}", "(({ a, ...rest }) => rest)(<map> ?? {})", "{ a: <any>, b: <text> }"],
  body: [
    "return <bool> ? r.Deny('no') : r.Approve();",
    "return <bool> ? r.Deny('no') : r.Approve();",
    "if (<bool>) return r.Approve(); if (<bool>) return r.Deny(`bad ${<text>}`); return r.Approve();",
    "if (<bool>) throw new Error('x'); return r.Approve(<bool> ? ['mind'] : undefined);",
    "if (<bool>) return r.Approve();",
    "for (const x of <list> ?? []) { if (<bool+>) continue; if (<bool+>) return r.Deny(`at ${<text+>}`); } return r.Approve();",
    "for (const x of <list> ?? []) { if (<bool+>) return r.Approve(); if (<bool+>) return r.Deny('no'); } return <bool> ? r.Deny('end') : r.Approve();",
    "for (const x of <list> ?? []) { if (<bool+>) break; if (<bool+>) return r.Deny('no'); } return r.Approve();",
    "const bad = []; for (const x of <list> ?? []) { if (<bool+>) bad.push(<text+>); if (<bool+>) break; } return bad.length ? r.Deny('no') : r.Approve();",
    "const bad = []; <list>?.forEach(x => { if (<bool+>) bad.push(<text+>); }); if (<bool>) bad.push('b'); return bad.length > 0 ? r.Deny(bad.join(', ')) : r.Approve();",
    "let ok = true; for (const x of <list> ?? []) if (<bool+>) { ok = false; break; } return ok ? r.Approve() : r.Deny('no');",
    "let v = <any>; for (const x of <list> ?? []) { if (<bool+>) v = <any+>; else if (<bool+>) v = 0; } return v ? r.Deny('no') : r.Approve();",
    "let n = 0; for (const x of <list> ?? []) if (<bool+>) n++; return n > 1 ? r.Deny('no') : r.Approve();",
    "let v = <any>; if (<bool>) v ??= <any>; switch (v) { case 'a': case 1: return r.Deny('one'); case null: break; default: if (<bool>) return r.Deny('other'); } return r.Approve();",
    "const all = []; for (const x of <list> ?? []) if (<bool+>) all.push(x); return all.length === <number> || all[0] === <any> ? r.Deny('no') : r.Approve();",
    "let last; for (const x of <list> ?? []) { last = x; if (<bool+>) break; } return last === <text> ? r.Deny('no') : r.Approve();",
    "for (const x in <map>) if (<bool+>) return r.Deny('no'); return r.Approve();",
  ],
};

function expression(kind, sort, depth, loops) {
  const { inItem, ...places } = PLACES[kind];
  const items = ["x", "y"]
    .slice(0, loops)
    .flatMap(name => (inItem[sort] ? [name, ...inItem[sort].map(path => name + path)] : []));
  const leaves = [
    ...(LEAVES[sort] ?? []),
    ...(places[sort] ?? []),
    ...(places[sort] ?? []),
    ...items,
    ...items,
    ...items,
  ];
  const forms = FORMS[sort] && (depth > 0 || sort === "bool") && depth > -1 ? FORMS[sort] : [];
  const templates =
    forms.length === 0 ? [leaves] : ["bool", "body"].includes(sort) ? [forms] : [forms, leaves, leaves];
  return fc.oneof(...templates.map(list => fc.constantFrom(...list))).chain(template => {
    const parts = template.split(/<([a-z]+\+?)>/).map((part, at) => {
      if (at % 2 === 0) return fc.constant(part);
      const isInLoop = part.endsWith("+");
      return expression(kind, part.replace("+", ""), depth - 1, loops + Number(isInLoop)).map(
        code => `(${code})`,
      );
    });
    // Within a second loop, `x` is about to be hidden.
    const isNested = loops > 0 && template.includes("+>");
    return fc.tuple(...parts).map(codes => (isNested ? `(y => ${codes.join("")})(x)` : codes.join("")));
  });
}

export function rulesOf(kind: "Pod" | "Widget", numRuns: number, seed: number): string[] {
  const body = fc.constantFrom(2, 3).chain(depth => expression(kind, "body", depth, 0));
  return fc.sample(body, { numRuns, seed, unbiased: true }).map(code => `const o = r.Raw; ${code}`);
}
