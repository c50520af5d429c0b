import { Capability, defineKind } from "@pepr/sdk";
import { Converter } from "@pepr/sdk/host";
import { expect, test } from "vitest";
import { answerConversion } from "../src/conversion/review.js";

const [V1, V2, V3] = ["v1", "v2", "v3"].map(version =>
  defineKind<object>({ group: "example.com", version, kind: "Shop" }),
);
const shop = (version, spec) => ({
  apiVersion: `example.com/${version}`,
  kind: "Shop",
  metadata: { name: "a", uid: "1" },
  spec,
  status: { ready: true },
});
const renaming = (older, newer) => ({
  up: ({ spec }) => ({ spec: { [newer]: spec[older] } }),
  down: ({ spec }) => ({ spec: { [older]: spec[newer] } }),
});

function review(objects, version, first = renaming("a", "b")) {
  const capability = new Capability({ name: "a", description: "" });
  capability.Convert(V1, V2, first);
  capability.Convert(V2, V3, renaming("b", "c"));
  const body = JSON.stringify({
    request: { uid: "u", desiredAPIVersion: `example.com/${version}`, objects },
  });
  return JSON.parse(answerConversion(body, new Converter([capability]), () => {})).response;
}

test("a list of mixed versions is converted through as many steps as each needs", () => {
  const all = [shop("v1", { a: 1 }), shop("v2", { b: 1 }), shop("v3", { c: 1 })];
  expect(review(all, "v3").convertedObjects).toEqual(all.map(() => all[2]));
  expect(review(all, "v1").convertedObjects).toEqual(all.map(() => all[0]));
});

test("of the metadata, a function can change only labels and annotations", () => {
  const up = object => {
    Object.assign(object.metadata, { name: "b", labels: { a: "b" } });
    return object;
  };
  const [converted] = review([shop("v1", {})], "v2", { up, down: up }).convertedObjects;
  expect(converted).toEqual({ ...shop("v2", {}), metadata: { name: "a", uid: "1", labels: { a: "b" } } });
});

test.each([
  [async () => ({}), /returned a promise/],
  [() => {}, /must return an object/],
])("a function such as %s fails the review", (up, message) => {
  expect(review([shop("v1", {})], "v2", { up, down: up })).toEqual({
    uid: "u",
    result: { status: "Failure", message: expect.stringMatching(message) },
  });
});

test.each([[null], [[null]], [[{}]]])("the objects %j are refused as malformed", objects => {
  expect(() => review(objects, "v2")).toThrow(/The ConversionReview needs/);
});

test("integers that round to one number keep their own digits", () => {
  const text =
    '[9223372036854775807,9223372036854775806,-9007199254740993,9007199254740992,1.5,"\\":9223372036854775807"]';
  const capability = new Capability({ name: "a", description: "" });
  capability.Convert(V1, V2, renaming("a", "b"));
  const request = { uid: "u", desiredAPIVersion: "example.com/v2", objects: [shop("v1", { a: "HERE" })] };
  const body = JSON.stringify({ request }).replace('"HERE"', text);
  expect(answerConversion(body, new Converter([capability]), () => {})).toContain(`"spec":{"b":${text}}`);
});
