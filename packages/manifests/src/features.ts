import type { ModuleSettings } from "@pepr/sdk/host";
import {
  both,
  choose,
  withDefault,
  envJson,
  equals,
  not,
  valuesAt,
  type Expression,
} from "./helm-expression.js";
import type { PodRole } from "./images.js";
import type { Values } from "./values.js";

/** Each is empty unless its feature is on. */
export function featuresOn(
  values: Values,
): Record<"reports" | "podTemplates" | "clusterExceptions" | "prefilter", Expression> {
  const { reports, podTemplates, clusterExceptions, prefilter } = valuesAt(".Values", values);
  return {
    reports,
    podTemplates: both(podTemplates, not(equals(podTemplates, "off"))),
    clusterExceptions,
    prefilter,
  };
}

/** The variable by which the values reach the pods. A module that uses no feature goes without. */
export function featureVariables(
  role: PodRole,
  module: ModuleSettings,
  values: Values,
): Expression | object[] {
  const { reports, podTemplates, clusterExceptions, nameRules, prefilter } = valuesAt(".Values", values);
  const features = {
    clusterExceptions: withDefault(clusterExceptions, false),
    ...(role === "scanner"
      ? { reports }
      : {
          podTemplates: withDefault(podTemplates, false),
          nameRules: withDefault(nameRules, false),
          prefilter: withDefault(prefilter, false),
        }),
  };
  const variables = [{ name: "PEPR_FEATURES", value: envJson(features) }];
  if (
    role === "scanner" ||
    module.clusterExceptions ||
    module.nameRules ||
    module.podTemplates ||
    module.prefilter
  )
    return variables;
  const switches = [clusterExceptions, nameRules, prefilter, featuresOn(values).podTemplates];
  return choose(switches.reduce(withDefault), variables, []);
}
