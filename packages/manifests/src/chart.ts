import { isMap, isScalar } from "yaml";
import { blueprints } from "./blueprints.js";
import { Expression, NAMED_TEMPLATES } from "./expression.js";
import type { Blueprint } from "./object.js";
import type { Release } from "./release.js";
import { valuesSchema, type Schema } from "./values-schema.js";
import { defaultValues } from "./values.js";
import { toYaml } from "./yaml.js";

export const CHART_VERSION = "0.1.0";

/** A line whose value is a placeholder. No name in an object can hold the NUL that marks one. */
const PLACEHOLDER = /^( *)(.*)"\\u0000(\d+)"$/gm;

/** The files of a module's Helm chart, by their paths in it. */
export function helmChart(release: Release): Record<string, string> {
  const { uuid, description, version } = release.registry.module;
  const values = defaultValues(release);
  const schema = valuesSchema(release.registry);
  const templates = blueprints(release, values).map(blueprint => [
    `templates/${blueprint.file}.yaml`,
    template(blueprint),
  ]);
  return {
    "Chart.yaml": toYaml({
      apiVersion: "v2",
      name: uuid,
      description,
      type: "application",
      version: CHART_VERSION,
      appVersion: version,
    }),
    "values.yaml": toYaml(values, ({ contents }) => describeValues(contents, schema)),
    "values.schema.json": `${JSON.stringify(schema, null, 2)}\n`,
    "templates/_helpers.tpl": NAMED_TEMPLATES,
    ...(Object.fromEntries(templates) as Record<string, string>),
  };
}

function describeValues(node: unknown, { properties }: Schema): void {
  if (!isMap(node) || !properties) return;
  for (const { key, value } of node.items) {
    if (!isScalar(key)) continue;
    const schema = properties[key.value as string]!;
    key.commentBefore = ` ${schema.description}`;
    describeValues(value, schema);
  }
}

function template({ object, when, isShared }: Blueprint): string {
  const expressions: Expression[] = [];
  const marked = JSON.stringify(object, (_, node: unknown) =>
    node instanceof Expression ? `\0${expressions.push(node) - 1}` : node,
  );
  let text = toYaml(JSON.parse(marked))
    .replaceAll("{{", '{{ "{{" }}')
    .replace(PLACEHOLDER, (_, indent: string, key: string, index: string) => {
      const { template, isOptional } = expressions[Number(index)]!;
      // JSON is YAML on one line, so no value can change the structure around it.
      if (!isOptional) return `${indent}${key}{{ toJson ${template} }}`;
      return [`{{- with ${template} }}`, `${key}{{ toJson . }}`, "{{- end }}"]
        .map(line => indent + line)
        .join("\n");
    });
  if (isShared) text = unlessAnothersOwn(object, text);
  return when ? `{{- if ${when.template} }}\n${text}{{- end }}\n` : text;
}

/** Helm refuses to install over an object that is not its release's own. */
function unlessAnothersOwn({ apiVersion, kind, metadata }: Blueprint["object"], text: string): string {
  const owner = (field: string): string => `(dig "metadata" "annotations" "meta.helm.sh/${field}" "" $live)`;
  return [
    `{{- $live := lookup "${apiVersion}" "${kind}" "" "${metadata.name}" }}`,
    `{{- $isOurs := and (eq ${owner("release-name")} .Release.Name) (eq ${owner("release-namespace")} .Release.Namespace) }}`,
    "{{- if or (not $live) $isOurs }}",
    `${text}{{- end }}\n`,
  ].join("\n");
}
