import { namesOf, type Registry } from "@pepr/sdk/host";
import { withDefault, fieldOf, prettyJson, valuesAt } from "./helm-expression.js";
import { namespacedMetadata, type Blueprint } from "./object.js";
import { ownedType } from "./owned-kinds.js";
import type { Values } from "./values.js";

/** The ConfigMap behind `Params`, if a capability has them. The pods watch it, so a change restarts nothing. */
export function paramsConfigMap({ module, capabilities }: Registry, values: Values): Blueprint[] {
  const { params } = valuesAt(".Values", values);
  const entries = capabilities
    .filter(capability => capability.params)
    .map(({ name }) => [name, prettyJson(withDefault(fieldOf(params, name), {}))]);
  if (entries.length === 0) return [];
  const metadata = namespacedMetadata(module.uuid, namesOf(module).params);
  return [
    { file: "params", object: { ...ownedType("ConfigMap"), metadata, data: Object.fromEntries(entries) } },
  ];
}
