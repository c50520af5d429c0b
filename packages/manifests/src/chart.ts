import { SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import { isMap, isScalar } from "yaml";
import { blueprints, sharedObjects } from "./blueprints.js";
import { EARLIER_TEMPLATE, earlierSecrets, withEarlierVersion } from "./earlier-version.js";
import { Expression, NAMED_TEMPLATES } from "./helm-expression.js";
import { isOwnedByRelease } from "./helm-record.js";
import { UUID_LABEL, type Blueprint } from "./object.js";
import { zarfName, type Release } from "./release.js";
import { packModule, roomInHelmRecord } from "./secrets.js";
import { valuesSchema, type Schema } from "./values-schema.js";
import { releaseValues } from "./values.js";
import { toYaml } from "./yaml.js";

export const CHART_VERSION = "0.1.0";
export const SHARED_CHART = "pepr-shared";

const DROP_NULLS = '{{- include "pepr.dropNulls" .Values }}\n';

/** Helm may not change a namespace that is not its release's own, so this says what it left undone. */
const NAMESPACE_NOTE = `${DROP_NULLS}{{- $live := lookup "v1" "Namespace" "" "${SYSTEM_NAMESPACE}" }}
{{- if and $live (not ${isOwnedByRelease("$live")}) }}
{{- range $field, $verb := dict "labels" "label" "annotations" "annotate" }}
{{- $missing := list }}
{{- $present := dig "metadata" $field (dict) $live }}
{{- range $key, $value := get $.Values.namespace $field | default (dict) }}
{{- if not (and (hasKey $present $key) (eq (get $present $key) $value)) }}
{{- $missing = append $missing (printf "%s=%s" $key $value | replace "'" "'\\\\''" | squote) }}
{{- end }}
{{- end }}
{{- if $missing }}
WARNING: this release does not own the namespace ${SYSTEM_NAMESPACE}, so it has not set its {{ $field }}. To set them:
  kubectl {{ $verb }} --overwrite namespace ${SYSTEM_NAMESPACE} {{ join " " $missing }}
{{- end }}
{{- end }}
{{- end }}
`;

/** A line whose value is a placeholder. No name in an object can hold the NUL that marks one. */
const PLACEHOLDER = /^( *)(.*)"\\u0000(\d+)"$/gm;

/** The files of a module's Helm chart, by their paths in it. */
export function helmChart(release: Release): Record<string, string> {
  const { uuid, description, version } = release.registry.module;
  const values = releaseValues(release);
  const schema = valuesSchema(release.registry);
  const packed = release.bakedDigest ? undefined : packModule(release);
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
    "templates/_helpers.tpl": `${NAMED_TEMPLATES}\n${EARLIER_TEMPLATE}`,
    "templates/NOTES.txt": NAMESPACE_NOTE,
    "templates/one-module.yaml": oneModulePerRelease(release),
    "templates/earlier-secrets.yaml": earlierSecrets(uuid, packed?.secretName, roomInHelmRecord(packed)),
    ...templates(blueprints(release, values), uuid),
  };
}

/** A chart of only the namespace and the CRD, which installs each if it is missing. */
export function sharedChart(release: Release): Record<string, string> {
  const values = releaseValues(release);
  return {
    "Chart.yaml": toYaml({ apiVersion: "v2", name: SHARED_CHART, version: CHART_VERSION }),
    "values.yaml": toYaml({
      sharedObjects: true,
      namespace: values.namespace,
      clusterExceptions: values.clusterExceptions,
    }),
    "templates/_helpers.tpl": NAMED_TEMPLATES,
    ...templates(sharedObjects(values), release.registry.module.uuid),
  };
}

function templates(all: Blueprint[], uuid: string): Record<string, string> {
  return Object.fromEntries(
    all.map(one => [`templates/${one.file}.yaml`, DROP_NULLS + withEarlierVersion(template(one), uuid)]),
  );
}

/** Zarf names the release of every module's chart alike, so a second module would replace the first. */
function oneModulePerRelease(release: Release): string {
  const fix = "Build this module with a --custom-name of its own, or choose another release name.";
  return `{{- if and (eq .Release.Name "${zarfName(release)}") (eq .Release.Namespace "${SYSTEM_NAMESPACE}") }}
{{- range (lookup "apps/v1" "Deployment" "${SYSTEM_NAMESPACE}" "").items }}
{{- $uuid := dig "metadata" "labels" "${UUID_LABEL}" "" . }}
{{- if and $uuid (ne $uuid "${release.registry.module.uuid}") ${isOwnedByRelease(".")} }}
{{- fail (printf "The release %s holds the module %s. ${fix}" $.Release.Name $uuid) }}
{{- end }}
{{- end }}
{{- end }}
`;
}

function describeValues(node: unknown, { properties }: Schema): void {
  if (!isMap(node) || !properties) return;
  for (const { key, value } of node.items) {
    if (!isScalar(key)) continue;
    const schema = properties[key.value as string];
    if (!schema?.description) continue;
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
  return [
    `{{- $live := lookup "${apiVersion}" "${kind}" "" "${metadata.name}" }}`,
    `{{- if or (not $live) ${isOwnedByRelease("$live")} }}`,
    `${text}{{- end }}\n`,
  ].join("\n");
}
