import { bindingLabel } from "./describe.js";
import { describeWithValue, check, describeWithoutValue } from "./field-errors.js";
import { REGISTRY_VERSION, type CapabilityRecord, type Registry } from "./records.js";
import { capabilityRecord, registry } from "./registry-schema.js";
import { keysOf } from "./rule-keys.js";

/** `file` names the text in errors. */
export function parseRegistry(text: string, file: string): Registry {
  const damaged = (problem: string): Error =>
    new Error(`${file} is not a registry: ${problem}. Run \`pepr build\` again.`);
  let document: Registry | null;
  try {
    document = JSON.parse(text) as typeof document;
  } catch {
    // The parser's message quotes the text, which holds the module's environment.
    throw damaged("it is not JSON");
  }
  const version: unknown = document?.version;
  if (typeof version === "number" && version > REGISTRY_VERSION) {
    throw new Error(
      `${file} has format version ${version}, and this host reads up to ${REGISTRY_VERSION}. Update the host.`,
    );
  }
  if (document?.version !== REGISTRY_VERSION) throw damaged("it has no valid version");
  const result = check(registry, document);
  if (result.errors) throw damaged(describeWithoutValue(result.errors[0]!));
  // The capabilities stay as they were written, to be compared with the live ones.
  return { ...result.value, capabilities: document.capabilities.map(withKeys) };
}

/** Earlier builds recorded none. */
function withKeys(capability: CapabilityRecord): CapabilityRecord {
  const keys = keysOf(capability.name, capability.bindings);
  return {
    ...capability,
    bindings: capability.bindings.map((one, at) => ({ ...one, key: one.key || keys[at]! })),
  };
}

/** The values in a module's code for which a host would refuse its registry. The compiler cannot see past a cast. */
export function findBadValues(capabilities: CapabilityRecord[]): string[] {
  return capabilities.flatMap(capability =>
    (check(capabilityRecord, capability).errors ?? []).map(error => {
      const [, index, inBinding] = /^bindings\[(\d+)\]\.(.*)/.exec(error.path) ?? [];
      const binding = capability.bindings[Number(index)];
      const place = binding ? bindingLabel(binding) : `Capability ${JSON.stringify(capability.name)}`;
      return `${place}: ${describeWithValue({ ...error, path: inBinding ?? error.path })}`;
    }),
  );
}
