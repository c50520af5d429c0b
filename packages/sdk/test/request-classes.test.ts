import { PeprMutateRequest, PeprUtils, PeprValidateRequest, sdk } from "@pepr/sdk";
import { SecretCodec } from "@pepr/sdk/host";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { requestFor } from "./requests.js";

const mutation = (object, fields = {}) => new PeprMutateRequest(requestFor(object, fields));
const base64 = value => Buffer.from(value).toString("base64");

describe.each([PeprMutateRequest, PeprValidateRequest])("%o", Request => {
  test("holds a copy of the object, which on a delete is the old one", () => {
    const oldObject = { metadata: { labels: { k: "v" } } };
    const request = new Request(requestFor(null, { operation: "DELETE", oldObject }));
    expect(request.Raw).toEqual(oldObject);
    request.Raw.metadata.labels.k = "edited";
    expect(request.OldResource.metadata.labels.k).toBe("v");
  });

  test("finds keys with empty values and no inherited ones, even when destructured", () => {
    const { HasLabel, HasAnnotation } = new Request(requestFor({ metadata: { labels: { empty: "" } } }));
    expect([HasLabel("empty"), HasLabel("toString"), HasAnnotation("empty")]).toEqual([true, false, false]);
  });

  test("permits side effects unless it is a dry run", () => {
    const permits = dryRun => new Request(requestFor({}, { dryRun })).PermitSideEffects;
    expect([permits(true), permits(false), permits(undefined)]).toEqual([false, true, true]);
  });
});

describe("a mutation", () => {
  test("sets and removes labels and annotations, empty ones too", () => {
    expect(mutation({}).RemoveLabel("a").RemoveAnnotation("a").Raw).toEqual({});
    const request = mutation({})
      .SetLabel("a", "")
      .SetLabel("b", "1")
      .SetAnnotation("a", "")
      .SetAnnotation("c", "2");
    expect(request.RemoveLabel("a").RemoveAnnotation("a").Raw.metadata).toEqual({
      labels: { b: "1" },
      annotations: { c: "2" },
    });
  });

  test("merges at every depth, replaces lists, and leaves what it merged untouched", () => {
    const defaults = { spec: { list: [3], nested: { added: 1 }, fresh: { a: 1 } } };
    const { Raw } = mutation({ spec: { list: [1, 2], nested: { kept: 1 } } }).Merge(defaults);
    expect(Raw).toEqual({ spec: { list: [3], nested: { kept: 1, added: 1 }, fresh: { a: 1 } } });
    Raw.spec.fresh.a = 2;
    Raw.spec.list.push(4);
    expect(defaults.spec).toMatchObject({ list: [3], fresh: { a: 1 } });
  });

  test("keeps a key called __proto__ as data", () => {
    const text = '{"spec":{"__proto__":{"polluted":true}}}';
    expect(JSON.stringify(mutation(JSON.parse(text)).Raw)).toBe(text);
    expect(JSON.stringify(mutation({ spec: {} }).Merge(JSON.parse(text)).Raw)).toBe(text);
    expect({}.polluted).toBeUndefined();
  });
});

test("a validation's answer has only the keys that were given", () => {
  const { Approve, Deny } = new PeprValidateRequest(requestFor({}));
  expect([Approve(), Approve(["w"]), Deny(), Deny("no", 403, ["w"])]).toStrictEqual([
    { allowed: true },
    { allowed: true, warnings: ["w"] },
    { allowed: false },
    { allowed: false, statusMessage: "no", statusCode: 403, warnings: ["w"] },
  ]);
});

describe("a Secret", () => {
  /** Decodes and encodes around `edit`, as the admission server does. */
  function mutateSecret(data, edit) {
    const raw = data ? { data } : {};
    const secret = new SecretCodec();
    secret.decode(raw);
    edit(new PeprMutateRequest(requestFor({ data }), { raw, secret }));
    secret.encode(raw);
    return raw.data;
  }
  const binary = base64([0xff, 0, 1]);

  test("shows ASCII as text and the rest as base64, and encodes whatever a callback writes", () => {
    const data = mutateSecret(
      { text: base64("a b\n"), binary, accent: base64("é") },
      ({ Raw, GetSecretText }) => {
        expect(Raw.data).toEqual({ text: "a b\n", binary, accent: base64("é") });
        expect(GetSecretText("accent")).toBe("é");
        Object.assign(Raw.data, { binary: "now text", added: "ü" });
      },
    );
    expect(data).toEqual({
      text: base64("a b\n"),
      binary: base64("now text"),
      accent: base64("é"),
      added: base64("ü"),
    });
  });

  test("with no data has an empty map for callbacks, and gains none", () => {
    expect(mutateSecret(undefined, ({ Raw }) => expect(Raw.data).toEqual({}))).toBeUndefined();
  });

  test("keeps any bytes exactly, whether they are left, read or written", () => {
    const bytes = fc
      .oneof(fc.uint8Array(), fc.string({ unit: "binary" }), fc.string())
      .map(value => Buffer.from(value));
    const property = fc.property(bytes, bytes, (left, written) => {
      const data = mutateSecret(
        { left: base64(left), written: binary },
        ({ GetSecretBytes, SetSecretValue }) => {
          SetSecretValue("written", written);
          expect([GetSecretBytes("left"), GetSecretBytes("written")]).toEqual([left, written]);
        },
      );
      expect(data).toEqual({ left: base64(left), written: base64(written) });
    });
    fc.assert(property, { seed: 1 });
  });

  test("can be converted in place by PeprUtils", () => {
    const secret = { data: { text: base64("hi"), binary } };
    const skipped = PeprUtils.convertFromBase64Map(secret);
    expect([skipped, secret.data]).toEqual([["binary"], { text: "hi", binary }]);
    PeprUtils.convertToBase64Map(secret, skipped);
    expect(secret.data).toEqual({ text: base64("hi"), binary });
  });
});

describe("sdk", () => {
  test("containers gives the live containers, in a fixed order of types", () => {
    const request = mutation({
      spec: {
        ephemeralContainers: [{ name: "c" }],
        initContainers: [{ name: "b" }],
        containers: [{ name: "a" }],
      },
    });
    expect(sdk.containers(request).map(({ name }) => name)).toEqual(["a", "b", "c"]);
    sdk.containers(request, "initContainers")[0].image = "set";
    expect(request.Raw.spec.initContainers[0].image).toBe("set");
    expect(sdk.containers(mutation({}))).toEqual([]);
  });

  test("getOwnerRefFrom has a flag only if it was passed", () => {
    const owner = { apiVersion: "v1", kind: "Pod", metadata: { name: "a", uid: "1" } };
    const reference = { apiVersion: "v1", kind: "Pod", name: "a", uid: "1" };
    expect(sdk.getOwnerRefFrom(owner)).toStrictEqual([reference]);
    expect(sdk.getOwnerRefFrom(owner, false, true)).toEqual([
      { ...reference, blockOwnerDeletion: false, controller: true },
    ]);
  });

  test("sanitizeResourceName gives a DNS label or nothing, and leaves one as it is", () => {
    expect(sdk.sanitizeResourceName("_My  App.v2--x!")).toBe("my-app-v2--x");
    const property = fc.property(fc.string({ maxLength: 200, size: "max" }), text => {
      const name = sdk.sanitizeResourceName(text);
      expect(name).toMatch(/^([a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?)?$/);
      expect(sdk.sanitizeResourceName(name)).toBe(name);
    });
    fc.assert(property, { seed: 1 });
  });
});
