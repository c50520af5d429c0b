import type { ClusterObject, Resource } from "../cluster/index.js";

export const LEASES: Resource = {
  group: "coordination.k8s.io",
  version: "v1",
  kind: "Lease",
  plural: "leases",
};

export interface Lease extends ClusterObject {
  spec?: {
    holderIdentity?: string;
    leaseDurationSeconds?: number;
    acquireTime?: string;
    renewTime?: string;
    leaseTransitions?: number;
  };
}

/** The Lease, renewed by `identity` or taken over by it. */
export function heldBy(lease: Lease, identity: string, leaseSeconds: number): Lease {
  // The API server demands six fractional digits.
  const now = new Date().toISOString().replace("Z", "000Z");
  const takeover = lease.spec?.holderIdentity !== identity && {
    holderIdentity: identity,
    acquireTime: now,
    leaseTransitions: (lease.spec?.leaseTransitions ?? -1) + 1,
  };
  return {
    ...lease,
    spec: { ...lease.spec, ...takeover, leaseDurationSeconds: leaseSeconds, renewTime: now },
  };
}

/** The Lease, free at once or after some seconds. */
export function released(lease: Lease, afterSeconds: number): Lease {
  const change = afterSeconds > 0 ? { leaseDurationSeconds: afterSeconds } : { holderIdentity: "" };
  return { ...lease, spec: { ...lease.spec, ...change } };
}
