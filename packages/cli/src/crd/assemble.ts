import { CliError } from "../cli-error.js";
import { settleMarks } from "./marks.js";
import { withRule, type Crd, type CrdVersion, type Schema } from "./schema.js";
import type { DeclaredVersion } from "./types-file.js";

/** kubectl shows it by itself only for a kind that has no columns. */
const AGE = { name: "Age", type: "date", jsonPath: ".metadata.creationTimestamp" };

/** The CRD of a kind's versions. */
export function crdOf(versions: DeclaredVersion[]): Crd {
  const first = versions[0]!;
  for (const other of versions.slice(1)) {
    const field = (["group", "kind", "plural", "scope"] as const).find(key => other[key] !== first[key]);
    if (field) {
      throw new CliError(
        `${first.path} and ${other.path} differ in their ${field}.`,
        "Make them agree, or rename a kind.",
      );
    }
    const twin = versions.find(({ version }) => version === other.version)!;
    if (twin !== other)
      throw new CliError(`${twin.path} and ${other.path} declare the same kind.`, "Remove one.");
  }

  const { group, kind, plural, scope } = first;
  const shortNames = [
    ...new Set(
      versions.flatMap(({ details: { shortName, shortNames = [] } }) =>
        shortName ? [shortName, ...shortNames] : shortNames,
      ),
    ),
  ];
  const categories = [...new Set(versions.flatMap(({ details }) => details.categories ?? []))];
  const stored = storageVersion(versions);
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      names: {
        kind,
        plural,
        singular: kind.toLowerCase(),
        ...(shortNames.length > 0 && { shortNames }),
        ...(categories.length > 0 && { categories }),
      },
      scope,
      versions: versions.map(declared => versionOf(declared, declared === stored)),
    },
  };
}

function versionOf(declared: DeclaredVersion, storage: boolean): CrdVersion {
  const { served = true, deprecated, scale, printerColumns = [], rules = [] } = declared.details;
  const { schema, columns } = settleMarks(rules.reduce(withRule, declared.schema));
  const all = [...columns, ...printerColumns];
  if (all.length > 0 && !all.some(({ name }) => name.toLowerCase() === "age")) all.push(AGE);
  for (const [key, path] of Object.entries(scale ?? {})) prepareScaleField(schema, key, path, declared);
  return {
    name: declared.version,
    served,
    storage,
    ...(deprecated && { deprecated: true }),
    ...(deprecated && deprecated !== true && { deprecationWarning: deprecated }),
    schema: { openAPIV3Schema: schema },
    subresources: { status: {}, ...(scale && { scale }) },
    ...(all.length > 0 && { additionalPrinterColumns: all }),
  };
}

/** The API server takes a path to no field, and then scales nothing. */
function prepareScaleField(root: Schema, key: string, path: string, declared: DeclaredVersion): void {
  const [start, ...steps] = path.split(".");
  const field = steps.reduce<Schema | undefined>((schema, step) => schema?.properties?.[step], root);
  const isSelector = key === "labelSelectorPath";
  const isInPart = isSelector || key.startsWith(steps[0] ?? "none");
  if (start || !isInPart || !(isSelector ? ["string"] : ["number", "integer"]).includes(field?.type ?? "")) {
    throw new CliError(
      `${declared.path}: scale.${key} is "${path}", which is no such field of ${declared.kind}.`,
      `Give the path of ${isSelector ? "a text, such as .status.selector" : `a number, such as .${key.replace("ReplicasPath", "")}.replicas`}.`,
    );
  }
  if (!isSelector) field!.type = "integer";
}

/** Never guessed among several: objects lose the fields that the stored version lacks. */
function storageVersion(versions: DeclaredVersion[]): DeclaredVersion {
  const chosen = versions.length === 1 ? versions : versions.filter(({ details }) => details.storage);
  if (chosen.length === 1) return chosen[0]!;
  throw new CliError(
    `${versions[0]!.kind} has ${versions.length} versions, and exactly one can be stored.`,
    `Set storage: true in one of ${versions.map(({ path }) => path).join(", ")}.`,
  );
}
