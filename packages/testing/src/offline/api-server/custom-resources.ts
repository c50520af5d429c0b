import { cloneJson, isJsonObject, setField, type JsonObject } from "@pepr/sdk/host";
import { pathText, type FieldPath, type KubeObject } from "../../object.js";
import { METADATA } from "@pepr/sdk/kinds";
import { decode, type Remarks } from "./decode.js";

export interface CustomSchema {
  properties?: Record<string, CustomSchema>;
  additionalProperties?: CustomSchema | boolean;
  items?: CustomSchema;
  default?: unknown;
  nullable?: boolean;
  "x-kubernetes-preserve-unknown-fields"?: boolean;
  "x-kubernetes-embedded-resource"?: boolean;
}

export interface CrdSpec {
  group?: string;
  scope?: string;
  names?: { kind?: string; plural?: string };
  conversion?: { strategy?: string };
  versions?: (CrdVersion | undefined)[];
}

export interface CrdVersion {
  name?: string;
  served?: boolean;
  schema?: { openAPIV3Schema?: CustomSchema };
  subresources?: { status?: object };
}

/** A copy of a custom resource without the fields that its schema lacks, and with its defaults. */
export function decodeCustom(object: KubeObject, schema: CustomSchema, remarks: Remarks): KubeObject {
  const walk = (value: unknown, of: CustomSchema, path: FieldPath, keepsUnknown = false): unknown => {
    keepsUnknown ||= of["x-kubernetes-preserve-unknown-fields"] === true;
    if (value === null && !of.nullable && of.default != null) value = of.default;
    if (Array.isArray(value))
      return value.map((item, at) => walk(item, of.items ?? {}, [...path, at], keepsUnknown));
    if (!isJsonObject(value)) return value;

    const isResource = path.length === 0 || of["x-kubernetes-embedded-resource"];
    const properties = of.properties ?? {};
    const others = of.additionalProperties === true ? { nullable: true } : of.additionalProperties;
    const absent = Object.keys(properties).filter(
      key => !Object.hasOwn(value, key) && properties[key]?.default != null,
    );
    const result: JsonObject = {};
    for (const key of [...Object.keys(value), ...absent]) {
      const field = Object.hasOwn(properties, key) ? properties[key] : others;
      const entry = Object.hasOwn(value, key) ? value[key] : properties[key]!.default;
      if (isResource && key === "metadata") result[key] = decode(entry, METADATA, remarks, [...path, key]);
      else if (isResource && (key === "apiVersion" || key === "kind")) result[key] = entry;
      else if (!field && keepsUnknown) setField(result, key, cloneJson(entry));
      else if (!field) remarks.unknown.push(pathText([...path, key]));
      else if (entry !== null || field.nullable || field.default != null)
        setField(result, key, walk(entry, field, [...path, key]));
    }
    return result;
  };
  return walk(object, schema, []) as KubeObject;
}
