import { ImageProblem } from "./problem.js";
import type { Repository } from "./repository.js";
import { findSignatures, type Signature } from "./signatures.js";
import type { Signer } from "./signers.js";

const MAX_SIGNATURES = 64;
const AT_ONCE = 4;

/** Resolves once one of the signers is found to have signed this very digest. */
export async function requireSignature(
  repository: Repository,
  digest: string,
  signers: Signer[],
): Promise<void> {
  const stored = await findSignatures(repository, digest);
  const objections = new Set<string>();
  let failure: Error | undefined;
  for (let at = 0; at < Math.min(stored.length, MAX_SIGNATURES); at += AT_ONCE) {
    for (const read of await Promise.allSettled(stored.slice(at, at + AT_ONCE).map(fetch => fetch()))) {
      if (read.status === "rejected") failure ??= read.reason as Error;
      else if (read.value) {
        const objection = objectionTo(read.value, digest, signers);
        if (!objection) return;
        objections.add(objection);
      }
    }
  }
  if (failure) throw failure;
  if (stored.length > MAX_SIGNATURES) objections.add(`only ${MAX_SIGNATURES} of ${stored.length} were read`);
  const found =
    objections.size > 0
      ? `it has no trusted signature (${[...objections].slice(-3).join(", ")})`
      : "it is not signed";
  throw new ImageProblem(`${found}; sign it with cosign, as a signer that the cluster trusts`);
}

function objectionTo(signature: Signature, digest: string, signers: Signer[]): string | undefined {
  if (!signature.digests.includes(digest)) return "one is for another image";
  let reason = "";
  for (const signer of signers) {
    try {
      signer(signature);
      return undefined;
    } catch (error) {
      reason = (error as Error).message;
    }
  }
  return reason.slice(0, 300);
}
