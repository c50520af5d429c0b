import { a, type Capability } from "@pepr/sdk";
import { optional } from "valibot";
import { defineRule, verdict, type RuleOptions } from "../rule.js";
import { fields, flag, listOf, text } from "../schema.js";

export interface UniqueIngressHostsOptions extends RuleOptions {
  /** Hosts that any Ingress may have. Default: none. */
  shared?: string[];
  /** Also refuses a host that another Ingress of the same namespace has. Default: false. */
  withinNamespace?: boolean;
}

/**
 * An Ingress may not take a host that an Ingress of another namespace has. Hosts are compared as text, so
 * `*.example.com` is a host of its own. Two that are created at the same moment do not see each other.
 * @example uniqueIngressHosts();
 */
export function uniqueIngressHosts(options?: UniqueIngressHostsOptions): Capability {
  const { capability, settings, writesOf } = defineRule(
    {
      alias: "unique-ingress-hosts",
      description: "A host belongs to one namespace",
      schema: fields({ shared: optional(listOf(text()), []), withinNamespace: flag(false) }),
    },
    options,
  );
  const ingresses = capability.Cache(a.Ingress, { indexes: { host: hostsOf }, host: "admission" });
  writesOf(a.Ingress).Validate(request => {
    const { shared, withinNamespace } = settings.get();
    const { name, namespace } = request.Request;
    const isRival = ({ metadata }: a.Ingress): boolean =>
      metadata?.namespace !== namespace || (withinNamespace && metadata?.name !== name);
    const free = new Set([...shared, ...hostsOf(request.OldResource)]);
    const faults = [...new Set(hostsOf(request.Raw))]
      .filter(host => !free.has(host) && ingresses.byIndex("host", host).some(isRival))
      .map(host => `choose another host than ${host}, which another Ingress has`);
    return verdict(request, faults);
  });
  return capability;
}

function hostsOf(ingress: a.Ingress | undefined): string[] {
  return (ingress?.spec?.rules ?? []).flatMap(({ host }) => host || []);
}
