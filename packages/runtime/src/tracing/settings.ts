const PROTOCOLS = ["http/protobuf", "http/json"] as const;
const SAMPLERS = ["always_on", "always_off", "traceidratio"].flatMap(name => [name, `parentbased_${name}`]);
/** The specification's, for `OTEL_TRACES_EXPORTER=otlp` with no endpoint. */
const DEFAULT_ENDPOINT = "http://localhost:4318";
/** What the libraries take from a list of headers or of resource attributes. They drop the rest without a word. */
const HEADER = /^\s*[^=;\s]+\s*=\s*[^;\s][^;]*$/;
const ATTRIBUTE = /^\s*[^=\s][^=]{0,254}=[^=]{0,255}$/;

export interface Collector {
  url: string;
  protocol: (typeof PROTOCOLS)[number];
}

export interface TracingSettings {
  /** Undefined when tracing is off. */
  collector?: Collector;
  /** Each names a variable that is not followed, and the fix. None quotes an endpoint or a header. */
  problems: string[];
}

/** A variable that has a value. As the specification says, an empty one counts as unset. */
interface Variable {
  name: string;
  value: string;
}

/**
 * Whether to trace, and where to. The libraries read the other `OTEL_*` variables themselves. A bad value stops
 * no host: such variables are often set for all of a cluster's pods, and a webhook that is down blocks writes.
 */
export function readTracingSettings(env: NodeJS.ProcessEnv): TracingSettings {
  const disabled = first(env, "OTEL_SDK_DISABLED")?.value.toLowerCase() ?? "false";
  const exporters = words(first(env, "OTEL_TRACES_EXPORTER"));
  if (disabled === "true" || exporters.includes("none")) return { problems: [] };

  const problems = exporters
    .filter(name => name !== "otlp")
    .map(name => `OTEL_TRACES_EXPORTER has "${name}", which is not supported; set it to otlp or none.`);
  if (disabled !== "false") problems.push(`OTEL_SDK_DISABLED is "${disabled}"; set it to true or false.`);
  if (first(env, "OTEL_CONFIG_FILE", "OTEL_EXPERIMENTAL_CONFIG_FILE"))
    problems.push("An OpenTelemetry configuration file is not read; set OTEL_EXPORTER_OTLP_ENDPOINT.");
  if (exporters.length > 0 && !exporters.includes("otlp")) return { problems };

  if (exporters.length === 0 && !otlp(env, "ENDPOINT")) {
    const stray = first(env, "OTEL_TRACES_SAMPLER") ?? otlp(env, "HEADERS") ?? otlp(env, "PROTOCOL");
    if (stray) problems.push(`${stray.name} is set, but no collector is; set OTEL_EXPORTER_OTLP_ENDPOINT.`);
    return { problems };
  }
  const collector = readCollector(env, problems);
  return { collector, problems: [...problems, ...(collector ? ignoredValues(env) : [])] };
}

function readCollector(env: NodeJS.ProcessEnv, problems: string[]): Collector | undefined {
  const asked = otlp(env, "PROTOCOL");
  const protocol = PROTOCOLS.find(known => known === (asked?.value.toLowerCase() ?? "http/protobuf"));
  if (!protocol) {
    problems.push(
      `${asked!.name} is "${asked!.value}", which is not supported; set it to ${PROTOCOLS.join(" or ")}, ` +
        "and give the collector's HTTP port, usually 4318, in the endpoint.",
    );
  }
  const { name, value } = otlp(env, "ENDPOINT") ?? { name: "", value: DEFAULT_ENDPOINT };
  const url = /^https?:\/\//i.test(value) && URL.canParse(value) ? new URL(value) : undefined;
  if (!url) problems.push(`${name} is not an HTTP URL; set it to one such as http://collector:4318.`);
  else if (!name.includes("TRACES")) url.pathname = url.pathname.replace(/\/?$/, "/v1/traces");
  return url && protocol && { url: url.href, protocol };
}

/** What tracing goes on without. */
function ignoredValues(env: NodeJS.ProcessEnv): string[] {
  const problems: string[] = [];
  const sampler = first(env, "OTEL_TRACES_SAMPLER")?.value;
  if (sampler && !SAMPLERS.includes(sampler))
    problems.push(`OTEL_TRACES_SAMPLER is "${sampler}"; set it to one of ${SAMPLERS.join(", ")}.`);
  for (const name of words(first(env, "OTEL_PROPAGATORS"))) {
    if (name !== "tracecontext" && name !== "baggage")
      problems.push(`OTEL_PROPAGATORS has "${name}", but the API server knows only tracecontext; remove it.`);
  }
  const lists = {
    OTEL_EXPORTER_OTLP_HEADERS: HEADER,
    OTEL_EXPORTER_OTLP_TRACES_HEADERS: HEADER,
    OTEL_RESOURCE_ATTRIBUTES: ATTRIBUTE,
  };
  for (const [name, form] of Object.entries(lists)) {
    const entries = (env[name] ?? "").split(",").filter(entry => entry.trim());
    if (!entries.every(entry => form.test(entry) && isPercentEncoded(entry)))
      problems.push(`${name} is malformed; write name=value,name=value and percent-encode each value.`);
  }
  return problems;
}

function isPercentEncoded(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}

/** The variable for traces wins over the one for all signals. */
function otlp(env: NodeJS.ProcessEnv, option: string): Variable | undefined {
  return first(env, `OTEL_EXPORTER_OTLP_TRACES_${option}`, `OTEL_EXPORTER_OTLP_${option}`);
}

function first(env: NodeJS.ProcessEnv, ...names: string[]): Variable | undefined {
  return names.map(name => ({ name, value: env[name]?.trim() ?? "" })).find(({ value }) => value);
}

function words(variable: Variable | undefined): string[] {
  return (variable?.value.toLowerCase() ?? "").split(/[\s,]+/).filter(Boolean);
}
