import { a, type Capability } from "@pepr/sdk";
import { optional } from "valibot";
import { defineRule, TOLERATE_EXISTING, verdict, type RuleOptions } from "../rule.js";
import { fields, listOf, matching } from "../schema.js";

export interface NoExternalIPsOptions extends RuleOptions {
  /** Single addresses that a Service may still have. Default: none. */
  except?: string[];
}

/**
 * A Service may not have `externalIPs`, by which it can take the cluster's traffic to any address.
 * @example noExternalIPs({ except: ["192.0.2.10"] });
 */
export function noExternalIPs(options?: NoExternalIPsOptions): Capability {
  const { capability, settings, writesOf } = defineRule(
    {
      alias: "no-external-ips",
      description: "Services do not claim addresses",
      schema: fields({
        except: optional(listOf(matching(/^[0-9a-f.:]+$/, "192.0.2.10, with no range")), []),
      }),
    },
    options,
  );
  writesOf(a.Service).Validate(request => {
    const faults = (request.Raw.spec?.externalIPs ?? [])
      .filter(address => !settings.get().except.includes(address))
      .map(address => `remove ${address} from spec.externalIPs`);
    return verdict(request, faults);
  }, TOLERATE_EXISTING);
  return capability;
}
