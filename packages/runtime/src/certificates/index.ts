export { certificatesIn, dateProblem, lifetimeMs, readChain, renewalTime, type Chain } from "./chain.js";
export { createAuthority, issueCertificate, type KeyPair } from "./issue.js";
export { CRD_KIND } from "./conversion-registration.js";
export { unlessChanged } from "./client-config.js";
export { WEBHOOK_CONFIGURATIONS } from "./webhook-registration.js";
