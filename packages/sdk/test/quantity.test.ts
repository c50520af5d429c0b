import { sdk } from "@pepr/sdk";
import { canonicalQuantity } from "@pepr/sdk/host";
import fc from "fast-check";
import { expect, test } from "vitest";
import { describeWithCluster } from "../../../test/support/cluster.js";

const { quantity } = sdk;

test("comparisons and sums are exact where numbers are not", () => {
  expect(quantity(0.1).add(0.2).equals("300m")).toBe(true);
  expect(quantity("9007199254740993").isGreaterThan("8Pi")).toBe(true);
  expect(quantity("1G").isLessThan("1Gi")).toBe(true);
  expect(quantity("1e9999").compare("1e9998")).toBe(1);
  expect(quantity("2") < quantity("10")).toBe(true);
  expect(quantity("250m").subtract(1).toNumber()).toBe(-0.75);
  expect(JSON.stringify(quantity(0).add("1Gi").add("512Mi"))).toBe('"1536Mi"');
  expect(`${quantity("999E").add("1E")}`).toBe("1e21");
});

test.each(["", "lots", "1GB", "1K", "1ki", "1 Gi", "1e", "1e1.5", "--1", "0x10", NaN, null, undefined, [1]])(
  "%j is refused",
  value => expect(() => quantity(value)).toThrow("is not a quantity. Write a number"),
);

test.each(["1e999999999", "1".repeat(1e6)])("a quantity past the limits is refused (%#)", value => {
  expect(() => quantity(value)).toThrow("too long for a quantity");
});

describeWithCluster("on generated values, a real API server", cluster => {
  const suffix = fc.oneof(
    fc.constantFrom("", ..."numkMGTPE", ...[..."KMGTPE"].map(letter => `${letter}i`)),
    fc.stringMatching(/^[eE][-+]?[0-3]?\d$/),
  );
  const number = fc.oneof(
    fc.stringMatching(/^[-+]?\d{1,22}(\.\d{0,12})?$/),
    fc.stringMatching(/^[-+]?[0125]{0,2}\.[05]{1,3}$/),
    fc.constantFrom("0", "1", "8", "1000", "1024", "1048576", "0.001", "9223372036854775807"),
  );
  const texts = fc.sample(
    fc.tuple(number, suffix).map(parts => parts.join("")),
    { seed: 1, numRuns: 1500 },
  );

  test("writes the same text", async () => {
    const sizes = texts.filter(text => !text.startsWith("-"));
    const { spec } = await cluster.must("POST", "/api/v1/namespaces/default/pods?dryRun=All", {
      metadata: { name: "sizes" },
      spec: {
        automountServiceAccountToken: false,
        containers: [{ name: "app", image: "app" }],
        volumes: sizes.map((sizeLimit, index) => ({ name: `v${index}`, emptyDir: { sizeLimit } })),
      },
    });
    const stored = spec.volumes.map(({ emptyDir }, index) => [sizes[index], emptyDir.sizeLimit]);
    expect(sizes.map(text => [text, canonicalQuantity(text, -9)])).toEqual(stored);
  });

  test("gives the same order, sums and differences", async () => {
    const fields = ["left", "right", "sum", "difference"].map(name => [
      name,
      { type: "string", maxLength: 99 },
    ]);
    const pair = {
      type: "object",
      properties: { ...Object.fromEntries(fields), order: { type: "integer" } },
      "x-kubernetes-validations": [
        "quantity(self.left).compareTo(quantity(self.right)) == self.order",
        "quantity(self.left).add(quantity(self.right)).compareTo(quantity(self.sum)) == 0",
        "quantity(self.left).sub(quantity(self.right)).compareTo(quantity(self.difference)) == 0",
      ].map(rule => ({ rule })),
    };
    const schema = { type: "object", properties: { pairs: { type: "array", maxItems: 2000, items: pair } } };
    await cluster.installCrd({
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: "sums.example.com" },
      spec: {
        group: "example.com",
        scope: "Cluster",
        names: { kind: "Sum", plural: "sums" },
        versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: schema } }],
      },
    });
    const refusalOf = async pairs => {
      const object = { apiVersion: "example.com/v1", kind: "Sum", metadata: { name: "sum" }, pairs };
      return (await cluster.request("POST", "/apis/example.com/v1/sums?dryRun=All", object)).body.message;
    };
    // Added to 1n and back, a result is in decimal notation, which Kubernetes does not cap when it reads it.
    const decimal = amount => quantity("1n").add(amount).subtract("1n");
    const pairs = texts.map((left, index) => {
      const right = index % 10 ? texts[index - 1] : String(decimal(left));
      const [sum, difference] = [quantity(left).add(right), quantity(left).subtract(right)].map(result =>
        result.equals("-1n") ? result : decimal(result),
      );
      return { left, right, sum, difference, order: quantity(left).compare(right) };
    });
    expect(await refusalOf(pairs)).toBeUndefined();
    expect(new Set(pairs.map(({ order }) => order)).size).toBe(3);
    expect(await refusalOf([{ ...pairs[0], order: 1 }])).toContain("failed rule");
  });
});
