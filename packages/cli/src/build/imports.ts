/** `pepr`, and the deep paths from which older modules take types. All of them mean the SDK. */
export const SDK_IMPORT = /^(pepr(\/(dist|src)\/.*)?|@pepr\/sdk)$/;

/** A host supplies these, so that there is one instance of each. */
export const CLIENT_IMPORT = /^(kubernetes-fluent-client|@kubernetes\/client-node)(\/|$)/;

/** Modules import these without declaring them. If the module has no copy, the CLI's is used. */
export const UNDECLARED_IMPORT = /^(pino|fast-json-patch|js-yaml|uuid)(\/|$)/;
