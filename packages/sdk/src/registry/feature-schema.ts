import * as v from "valibot";
import {
  about,
  choice,
  closedSection,
  eitherForm,
  flag,
  prepared,
  type Field,
  type Fields,
} from "./field.js";
import type { FeatureSettings, ReportSettings } from "./records.js";

export const DEFAULT_REPORTS: ReportSettings = { every: 3600, api: "wgpolicyk8s.io" };

const UNIT_SECONDS = { s: 1, m: 60, h: 3600, d: 86_400 };
const INTERVAL = 'a time from 1 s to 7 days, in seconds or such as "30m"';

/** YAML 1.1, which Helm reads, takes a bare `off` for false. */
export function orOff<T>(field: Field<T>): Field<T> {
  return prepared(input => (input === false ? "off" : input), field);
}

function toSeconds(input: unknown): unknown {
  const [, count, unit] = (typeof input === "string" && /^(\d+)([smhd])$/.exec(input)) || [];
  return unit ? Number(count) * UNIT_SECONDS[unit as keyof typeof UNIT_SECONDS] : input;
}

const interval = v.pipe(v.number(INTERVAL), v.minValue(1, INTERVAL), v.maxValue(7 * 86_400, INTERVAL));

const reportSettings = closedSection<ReportSettings>({
  every: about(
    "Seconds between scans of everything.",
    v.optional(prepared(toSeconds, interval), DEFAULT_REPORTS.every),
  ),
  api: v.optional(choice(["wgpolicyk8s.io", "openreports.io"]), DEFAULT_REPORTS.api),
});

const reports = prepared(
  input => (input === true ? DEFAULT_REPORTS : input),
  eitherForm(v.literal(false, "true, false, or { every, api }"), reportSettings),
);

export const featureFields: Fields<FeatureSettings> = {
  reports: about("Keep reports of what the rules say of stored objects.", v.optional(reports)),
  podTemplates: about(
    "Try Pod rules on the templates of workloads, at admission.",
    v.optional(orOff(choice(["off", "warn", "enforce"]))),
  ),
  clusterExceptions: about("Honour PeprException objects.", v.optional(flag)),
  nameRules: about("Begin each denial with its rule's key.", v.optional(flag)),
  prefilter: about(
    "Have the API server skip the webhooks for a write that the rules would simply approve.",
    v.optional(flag),
  ),
};
