import { a, TerminalError, type Capability } from "@pepr/sdk";
import { parseOptions, defineRule, type RuleOptions } from "../rule.js";
import { fields, text } from "../schema.js";
import { isSystemNamespace, requireChosenNamespaces } from "../target-namespaces.js";

export interface ClonePullSecretOptions extends Omit<RuleOptions, "params"> {
  /** The pull secret to copy. The copies have its name. Its namespace must exist before the module is installed. */
  secret: { namespace: string; name: string };
}

const TYPES = ["kubernetes.io/dockerconfigjson", "kubernetes.io/dockercfg"];

/**
 * Keeps a current copy of a pull secret in each chosen namespace. While the original is missing, the copies stay and
 * the log says so. It needs `namespaces` or `namespaceLabels`, so whoever can set those labels can get the login. It has
 * no parameters.
 * @example clonePullSecret({ secret: { namespace: "platform", name: "registry" }, namespaceLabels: { team: "" } });
 */
export function clonePullSecret(options: ClonePullSecretOptions): Capability {
  const alias = "clone-pull-secret";
  const { secret, ...common } = { ...options };
  parseOptions(alias, fields({ secret: fields({ namespace: text(), name: text() }) }), { secret });
  const { capability, writesOf } = defineRule(
    { alias, description: "Each namespace has the registry's login", schema: fields({}) },
    common,
  );
  requireChosenNamespaces(alias, options);
  const originals = capability.Cache(a.Secret, { ...secret, host: "watcher" });
  writesOf(a.Namespace)
    .DependsOn(a.Secret, () => secret)
    .Generate([a.Secret], namespace => {
      if (isSystemNamespace(namespace) || namespace.metadata?.name === secret.namespace) return [];
      const { type = "", data } = originals.get(secret.name) ?? {};
      if (TYPES.includes(type)) return [{ metadata: { name: secret.name }, type, data }];
      throw new TerminalError(
        `${secret.namespace}/${secret.name} ${type ? "is no pull secret" : "does not exist"}. Make it with kubectl create secret docker-registry.`,
      );
    });
  return capability;
}
