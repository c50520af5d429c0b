// `npm run schema` writes the registry's JSON Schema from its TypeScript types.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { createGenerator } from "ts-json-schema-generator";

const inSdk = path => fileURLToPath(new URL(`../packages/sdk/${path}`, import.meta.url));

export const SCHEMA_FILE = inSdk("registry.schema.json");

export function registrySchema() {
  const config = { path: inSdk("src/registry/records.ts"), type: "Registry", skipTypeCheck: true };
  return createGenerator(config).createSchema(config.type);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  writeFileSync(SCHEMA_FILE, `${JSON.stringify(registrySchema(), undefined, 2)}\n`);
}
