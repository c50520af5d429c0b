export { createAuthority, issueCertificate, type KeyPair } from "./issue.js";
