export const INT_OR_STRING = "x-kubernetes-int-or-string";
export const PRESERVE_UNKNOWN = "x-kubernetes-preserve-unknown-fields";
export const RULES = "x-kubernetes-validations";

export interface Rule {
  rule: string;
  message?: string;
}

/** The part of OpenAPI v3 that a CustomResourceDefinition uses. */
export interface Schema {
  type?: string;
  description?: string;
  format?: string;
  enum?: unknown[];
  nullable?: boolean;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  items?: Schema;
  allOf?: Schema[];
  [INT_OR_STRING]?: boolean;
  [PRESERVE_UNKNOWN]?: boolean;
  [RULES]?: Rule[];
  "x-kubernetes-list-map-keys"?: string[];
  "x-kubernetes-embedded-resource"?: boolean;
  [keyword: string]: unknown;
}

export function withRule(schema: Schema, added: Rule): Schema {
  const rules = schema[RULES] ?? [];
  return rules.some(({ rule }) => rule === added.rule) ? schema : { ...schema, [RULES]: [...rules, added] };
}

export interface PrinterColumn {
  name: string;
  type: string;
  jsonPath: string;
  priority?: number;
}

export interface CrdVersion {
  name: string;
  served: boolean;
  storage: boolean;
  schema?: { openAPIV3Schema?: Schema };
  subresources?: object;
  deprecated?: boolean;
  deprecationWarning?: string;
  additionalPrinterColumns?: PrinterColumn[];
}

export interface Crd {
  apiVersion: string;
  kind: string;
  metadata: { name: string; labels?: Record<string, string>; annotations?: Record<string, string> };
  spec: {
    group: string;
    names: { kind: string; plural: string; singular?: string; shortNames?: string[]; categories?: string[] };
    scope: string;
    versions: CrdVersion[];
  };
}
