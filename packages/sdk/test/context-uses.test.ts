import { a, Capability } from "@pepr/sdk";
import { describeCapabilities, noteContextUses } from "@pepr/sdk/host";
import { expect, it } from "vitest";

const ALL = 'x.setCondition(); x.event("Normal"); x.apply(o)';

it.each([
  ["o => o.event", ALL, undefined],
  ["(o, p, l) => o.apply(p)", ALL, undefined],
  ["async (o, p, l, { signal }) => o.event", ALL, undefined],
  ["(o, p, l, c) => fetch(o.event, c.signal)", ALL, undefined],
  ["async({metadata:{name:n},spec:[s,t]},p,l,{event:e,apply:f})=>0", "", ["event", "apply"]],
  ["function named(o, p, l, $) { $?.setCondition(); }", "", ["setCondition"]],
  ["(o, p, l, c) => help(c)", ALL, ["setCondition", "event", "apply"]],
  ["(o, p, l, c) => help(c)", "f.apply(this, args); const { event } = x", undefined],
  ["(o, p, l, c) => { const { apply: f } = c; }", "const { apply: f } = c;", ["apply"]],
  ["(...all) => inner(...all)", "c.setCondition()", ["setCondition"]],
])("finds what %s uses of its context, beside %s", (text, bundle, uses) => {
  const capability = new Capability({ name: "test", description: "" });
  capability
    .When(a.Pod)
    .IsCreated()
    .Reconcile(new Function(`return ${text}`)());
  const { bindings } = describeCapabilities([capability]);
  noteContextUses(bindings, bundle);
  expect(bindings[0].record.uses).toEqual(uses);
});
