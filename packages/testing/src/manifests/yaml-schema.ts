import { FAILSAFE_SCHEMA, Type } from "js-yaml";

function scalar(name: string, pattern: RegExp, construct: (text: string) => unknown): Type {
  const resolve = (text: string | null): boolean => pattern.test(text ?? "");
  return new Type(`tag:yaml.org,2002:${name}`, {
    kind: "scalar",
    resolve,
    construct: text => construct(text ?? ""),
  });
}

function integer(text: string): number {
  const digits = text.replace(/[-+_]/g, "");
  const size = /^0[0-7]+$/.test(digits) ? parseInt(digits, 8) : Number(digits);
  return text.startsWith("-") ? 0 - size : size;
}

/** YAML as kubectl reads it: `yes` is true, `0644` is octal, and a date stays text. */
export const KUBECTL_SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [
    scalar("null", /^(~|null|Null|NULL|)$/, () => null),
    scalar(
      "bool",
      /^([yYnN]|yes|Yes|YES|no|No|NO|true|True|TRUE|false|False|FALSE|on|On|ON|off|Off|OFF)$/,
      text => /^(y|t|on)/i.test(text),
    ),
    scalar("int", /^[-+]?(\d[\d_]*|0x[\da-fA-F][\da-fA-F_]*|0o[0-7][0-7_]*|0b[01][01_]*)$/, integer),
    scalar("float", /^[-+]?(\.\d+|\d[\d_]*(\.\d*)?)([eE][-+]?\d+)?$/, text =>
      Number(text.replaceAll("_", "")),
    ),
    scalar("merge", /^<<$/, text => text),
  ],
  explicit: [scalar("binary", /^/, text => Buffer.from(text, "base64").toString())],
});
