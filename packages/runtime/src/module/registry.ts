import { isJsonObject, REGISTRY_VERSION, type Registry } from "@pepr/sdk/host";

/** A type's name, a list of one shape, or fields and their shapes. */
type Shape = "string" | "number" | [Shape] | { [field: string]: Shape };

/** The fields that a host reads. The published JSON Schema describes them all. */
const REGISTRY: Shape = {
  bundle: { file: "string", sha256: "string" },
  module: {
    uuid: "string",
    onError: "string",
    webhookTimeout: "number",
    logLevel: "string",
    env: {},
    ignoredNamespaces: { admission: ["string"], watch: ["string"] },
    modes: {},
    exceptions: [{ rule: "string" }],
  },
  capabilities: [
    {
      name: "string",
      namespaces: ["string"],
      bindings: [
        {
          action: "string",
          event: "string",
          kind: { group: "string", version: "string", kind: "string", plural: "string" },
          filters: { namespaces: ["string"], labels: {}, namespaceLabels: {} },
        },
      ],
    },
  ],
};

/** `file` names the text in errors. */
export function parseRegistry(text: string, file: string): Registry {
  const damaged = (problem: string): Error =>
    new Error(`${file} is not a registry: ${problem}. Run \`pepr build\` again.`);
  let document: { version?: unknown } | null;
  try {
    document = JSON.parse(text) as typeof document;
  } catch {
    // The parser's message quotes the text, which holds the module's environment.
    throw damaged("it is not JSON");
  }
  const version = document?.version;
  if (typeof version === "number" && version > REGISTRY_VERSION) {
    throw new Error(
      `${file} has format version ${version}, and this host reads up to ${REGISTRY_VERSION}. Update the host.`,
    );
  }
  const problem = version === REGISTRY_VERSION ? misfit(document, REGISTRY, "") : "it has no valid version";
  if (problem) throw damaged(problem);
  return document as Registry;
}

function misfit(value: unknown, shape: Shape, path: string): string | undefined {
  if (typeof shape === "string") return typeof value === shape ? undefined : `${path} is not a ${shape}`;
  if (Array.isArray(shape)) {
    if (!Array.isArray(value)) return `${path} is not a list`;
    return value.map((item, i) => misfit(item, shape[0], `${path}[${i}]`)).find(Boolean);
  }
  if (!isJsonObject(value)) return `${path} is not an object`;
  return Object.entries(shape)
    .map(([key, field]) => misfit(value[key], field, path ? `${path}.${key}` : key))
    .find(Boolean);
}
