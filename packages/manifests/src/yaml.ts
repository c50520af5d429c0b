import { Document, visit } from "yaml";

const PLAIN = /^[A-Za-z/][\w./:@+=-]*$/;
/** Valid in JSON text, but a line break or forbidden in the YAML 1.1 that Kubernetes reads. */
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** YAML in which every string is on one line, and is a string to YAML 1.1 and 1.2 alike. */
export function toYaml(value: unknown, edit?: (document: Document) => void): string {
  const document = new Document(value, { compat: "yaml-1.1", aliasDuplicateObjects: false });
  visit(document, {
    Scalar(_, scalar) {
      if (typeof scalar.value === "string" && !PLAIN.test(scalar.value)) scalar.type = "QUOTE_DOUBLE";
    },
  });
  edit?.(document);
  return document
    .toString({ lineWidth: 0, doubleQuotedAsJSON: true })
    .replace(UNPRINTABLE, character => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Several objects as one YAML stream. */
export function toYamlDocuments(objects: object[]): string {
  return objects.map(object => toYaml(object)).join("---\n");
}
