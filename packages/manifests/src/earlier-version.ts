// Helm applies everything at once, while the pods of the earlier version go on until the new ones are ready.
// The chart looks those pods up, and keeps what they need. With no cluster to ask, it finds none.

import { CREDENTIALS_FIELD_MANAGER, resourceName, SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import { Expression } from "./helm-expression.js";
import { isOwnedByRelease } from "./helm-record.js";
import { UUID_LABEL } from "./object.js";
import { PORT_NAME } from "./values.js";

const WANTS_LIVE_PATH =
  '(has (.Values.secrets.apiPath | default "" | b64dec | trim) (list "" $earlier.apiPath))';

/** Whether the earlier pods are Pepr's, and how the API server calls them. */
export const EARLIER = {
  isPepr: new Expression(false, "$earlier.isPepr"),
  caBundle: new Expression("", "$earlier.caBundle"),
  /** Left to our pods if `secrets.apiPath` asks for another, or Helm could undo their change. */
  apiPath: new Expression("", `(ternary $earlier.apiPath "" (or $earlier.isPepr ${WANTS_LIVE_PATH}))`),
  encodedApiPath: new Expression("", '(ternary (b64enc $earlier.apiPath) "" $earlier.isPepr)'),
  /** Whether the cluster shows that no running pod lacks a name for its port. */
  namesPort: new Expression(false, "$earlier.namesPort"),
};

/**
 * Pepr's chart sets `caBundle` and the path, so Helm would remove both before one of our pods can fill them in.
 * `caBundle` is carried over only from Pepr: a revision that holds it would undo a renewal when rolled back to.
 * The path is carried for as long as it is Helm's. The pods own only a field that they have had to change.
 */
export const EARLIER_TEMPLATE = `{{/* As JSON: what the running pods of the module with this name depend on. */}}
{{- define "pepr.earlier" -}}
{{- $secrets := list -}}
{{- $sets := lookup "apps/v1" "ReplicaSet" "${SYSTEM_NAMESPACE}" "" -}}
{{- $namesPort := not (empty $sets) -}}
{{- range $sets.items -}}
{{- if and .spec.replicas (has (dig "metadata" "labels" "app" "" .) (list $ (print $ "-watcher"))) -}}
{{- $ports := list -}}
{{- range .spec.template.spec.containers }}{{ range .ports }}{{ $ports = append $ports .name }}{{ end }}{{ end -}}
{{- $namesPort = and $namesPort (has "${PORT_NAME}" $ports) -}}
{{- range .spec.template.spec.volumes -}}
{{- $secrets = append $secrets (dig "secret" "secretName" "" .) -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- $isPepr := has (print $ "-module") $secrets -}}
{{- $earlier := dict "secrets" (uniq $secrets) "isPepr" $isPepr "namesPort" $namesPort "caBundle" "" "apiPath" "" -}}
{{- range list "MutatingWebhookConfiguration" "ValidatingWebhookConfiguration" -}}
{{- $live := lookup "admissionregistration.k8s.io/v1" . "" $ -}}
{{- $podsOwnPath := false -}}
{{- range dig "metadata" "managedFields" (list) $live -}}
{{- if and (eq .manager "${CREDENTIALS_FIELD_MANAGER}") (contains "f:path" (toJson .fieldsV1)) }}{{ $podsOwnPath = true }}{{ end -}}
{{- end -}}
{{- range $live.webhooks -}}
{{- with and $isPepr .clientConfig.caBundle }}{{ $_ := set $earlier "caBundle" . }}{{ end -}}
{{- if or $isPepr (not $podsOwnPath) -}}
{{- with dig "clientConfig" "service" "path" "" . }}{{ $_ := set $earlier "apiPath" (base .) }}{{ end -}}
{{- end -}}
{{- end -}}
{{- end -}}
{{- toJson $earlier -}}
{{- end -}}
`;

/** Defines `$earlier` in a template that uses it. */
export function withEarlierVersion(template: string, uuid: string): string {
  if (!template.includes("$earlier.")) return template;
  return `{{- $earlier := include "pepr.earlier" "${resourceName(uuid)}" | fromJson }}\n${template}`;
}

/**
 * A template that keeps in the release the Secrets that earlier pods mount, up to `room` bytes, so that such a
 * pod can be replaced. The next upgrade removes them. `helm.sh/resource-policy: keep` would leave them for good.
 */
export function earlierSecrets(uuid: string, currentSecret: string | undefined, room: number): string {
  const template = `{{- $room := ${Math.floor((room * 4) / 3)} }}
{{- range without $earlier.secrets "${currentSecret ?? ""}" }}
{{- if regexMatch "^${resourceName(uuid)}-(tls|module|module-[0-9a-f]+)$" . }}
{{- $live := lookup "v1" "Secret" "${SYSTEM_NAMESPACE}" . }}
{{- $size := len (toJson $live.data) }}
{{- if and ${isOwnedByRelease("$live")} (le $size $room) }}
{{- $room = sub $room $size }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ . }}
  namespace: ${SYSTEM_NAMESPACE}
  labels:
    ${UUID_LABEL}: "${uuid}"
type: {{ $live.type }}
data: {{ toJson $live.data }}
{{- end }}
{{- end }}
{{- end }}
`;
  return withEarlierVersion(template, uuid);
}
