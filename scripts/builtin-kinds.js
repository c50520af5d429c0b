// Writes what `pepr test` and the compiler know of the built-in kinds. Run it after `npm run build:js`, for a new Kubernetes.
// The types come from the API server's OpenAPI documents. Those do not say what becomes of a field that is
// absent or zero, so a webhook records what the API server makes of objects that leave each field so.
// A field that was null before and now is not must go into the list in packages/cel/src/evaluate/shapes.ts.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:https";
import { json } from "node:stream/consumers";
import { isDeepStrictEqual } from "node:util";
import { startControlPlane } from "../packages/control-plane/dist/index.js";
import { connectCluster, createAuthority, issueCertificate } from "../packages/runtime/dist/index.js";

const FILE = new URL("../packages/sdk/src/kinds/builtin-kinds.json", import.meta.url);
const LEAVES = {
  Quantity: "quantity",
  IntOrString: "intOrString",
  Time: "time",
  MicroTime: "time",
  RawExtension: "any",
  FieldsV1: "any",
  JSONSchemaProps: "any",
};
const ZEROS = { string: "", bytes: "", integer: 0, number: 0, boolean: false, intOrString: 0 };
/** These defaults are not constant. See `defaults.ts`. */
const CONDITIONAL = [
  /Container\.imagePullPolicy$/,
  /Strategy\.rollingUpdate$/,
  /ServiceSpec\.internalTrafficPolicy$/,
  /\.JobSpec\.(?!template)/,
  /Volume\.emptyDir$/,
  /DeviceTaint\.timeAdded$/,
  /Request\.count$/,
];
const MAX_DEPTH = 11;

const plane = await startControlPlane({
  apiServerFlags: [
    "--disable-admission-plugins=ServiceAccount,Priority,DefaultTolerationSeconds,TaintNodesByCondition,StorageObjectInUseProtection,RuntimeClass,PodSecurity",
  ],
});
const cluster = connectCluster({ kubeconfig: plane.kubeconfig });
const { major, minor } = await cluster.request({ path: "/version" });

const kinds = {};
const types = {};
const paths = {};
for (const [path, { serverRelativeURL }] of Object.entries(
  (await cluster.request({ path: "/openapi/v3" })).paths,
)) {
  const [, apiVersion] = /^apis?\/((?:[^/]+\/)?v\d\w*)$/.exec(path) ?? [];
  if (!apiVersion) continue;
  const { schemas } = (await cluster.request({ path: serverRelativeURL.split("?")[0] })).components;
  for (const { name, kind, namespaced, verbs } of (await cluster.request({ path: `/${path}` })).resources) {
    if (name.includes("/") || !verbs.includes("create")) continue;
    const key = `${apiVersion} ${kind}`;
    // No webhook is sent these.
    const isOpaque = apiVersion.startsWith("admissionregistration") || !verbs.includes("list");
    const id = Object.keys(schemas).find(one =>
      schemas[one]["x-kubernetes-group-version-kind"]?.some(
        other => `${other.group}/${other.version} ${other.kind}`.replace(/^\//, "") === key,
      ),
    );
    kinds[key] = isOpaque ? "any" : typeOf({ $ref: id }, schemas);
    if (!isOpaque) paths[key] = `/${path}${namespaced ? "/namespaces/default" : ""}/${name}`;
  }
}

function typeOf(schema, schemas) {
  const id = (schema.$ref ?? schema.allOf?.[0].$ref)?.split("/").at(-1);
  if (!id) {
    if (schema.type === "array") return `[]${typeOf(schema.items, schemas)}`;
    if (schema.type === "object") return `{}${typeOf(schema.additionalProperties, schemas)}`;
    return schema.format === "byte" ? "bytes" : schema.type;
  }
  const name = id.split(".").slice(-3).join(".");
  const leaf = LEAVES[id.split(".").at(-1)];
  if (leaf || types[name]) return leaf ?? name;
  types[name] = {};
  for (const [field, property] of Object.entries(schemas[id].properties ?? {}))
    types[name][field] = typeOf(property, schemas);
  return name;
}

let received;
const authority = await createAuthority("probe");
const webhook = createServer(await issueCertificate(authority, ["127.0.0.1"]), async (request, response) => {
  const review = await json(request);
  if (review.request.dryRun) received = review.request.object;
  const answer = { uid: review.request.uid, allowed: !review.request.dryRun };
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify({ apiVersion: review.apiVersion, kind: review.kind, response: answer }));
});
await once(webhook.listen(0, "127.0.0.1"), "listening");
await cluster.request({
  method: "POST",
  path: "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations",
  body: {
    metadata: { name: "probe" },
    webhooks: [
      {
        name: "probe.pepr.dev",
        admissionReviewVersions: ["v1"],
        sideEffects: "None",
        clientConfig: {
          url: `https://127.0.0.1:${webhook.address().port}`,
          caBundle: Buffer.from(authority.cert).toString("base64"),
        },
        rules: [{ apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: ["CREATE"] }],
      },
    ],
  },
});
async function send(path, body) {
  received = undefined;
  await cluster.request({ method: "POST", path, query: { dryRun: "All" }, body }).catch(() => {});
  return received;
}
while (!(await send(paths["v1 ConfigMap"], {})));

const zeroOf = type => (type.startsWith("[]") ? [] : type.startsWith("{}") ? {} : ZEROS[type]);
const isProbed = field => !["apiVersion", "kind", "managedFields"].includes(field);

/** A value with every nested object down to `depth`, and all other fields absent or zero. */
function sample(type, depth, withZeros) {
  const inner = type.replace(/^\W+/, "");
  if (!types[inner] || depth < 0) return withZeros ? zeroOf(type) : undefined;
  if (type !== inner) {
    const item = sample(type.slice(2), depth, withZeros);
    return type.startsWith("[]") ? [item] : { key: item };
  }
  const fields = Object.entries(types[type]).filter(
    ([field]) => isProbed(field) || (depth < MAX_DEPTH && !types[type].metadata),
  );
  return Object.fromEntries(fields.map(([field, of]) => [field, sample(of, depth - 1, withZeros)]));
}

/** By `type.field`: each thing that it became when absent, and whether it stayed when zero. */
const whenAbsent = {};
const keepsZero = {};
function observe(type, sent, got, withZeros) {
  if (!sent || !got) return;
  if (/^\W/.test(type))
    return observe(type.slice(2), Object.values(sent)[0], Object.values(got)[0], withZeros);
  for (const [field, of] of Object.entries(types[type] ?? {})) {
    const key = `${type}.${field}`;
    if (!Object.hasOwn(sent, field)) continue;
    if (sent[field] === undefined && !withZeros)
      (whenAbsent[key] ??= []).push(types[of] && got[field] ? {} : got[field]);
    else if (withZeros && zeroOf(of) !== undefined && isDeepStrictEqual(sent[field], zeroOf(of)))
      keepsZero[key] ||= isDeepStrictEqual(got[field], zeroOf(of));
    else observe(of, sent[field], got[field], withZeros);
  }
}
for (const [key, path] of Object.entries(paths)) {
  for (const withZeros of [false, true]) {
    for (let depth = 0, previous; depth < MAX_DEPTH; depth++) {
      const sent = sample(kinds[key], depth, withZeros);
      if (isDeepStrictEqual(sent, previous)) break;
      const got = await send(path, (previous = sent));
      if (!got) console.error(`No webhook call for ${key} at depth ${depth}.`);
      observe(kinds[key], sent, got, withZeros);
    }
  }
}

const lines = Object.entries(types).map(([type, fields]) => {
  const described = Object.entries(fields).map(([field, of]) => {
    const key = `${type}.${field}`;
    const [first, ...rest] = whenAbsent[key] ?? [];
    const isConstant =
      rest.every(one => isDeepStrictEqual(one, first)) && !CONDITIONAL.some(one => one.test(key));
    const name = keepsZero[key] === false ? `${of}?` : of;
    return [field, first !== undefined && isConstant ? [name, first] : name];
  });
  return `${JSON.stringify(type)}: ${JSON.stringify(Object.fromEntries(described))}`;
});
const head = `"version": "${major}.${minor}",\n"kinds": ${JSON.stringify(Object.fromEntries(Object.entries(kinds).sort()), null, 1)}`;
writeFileSync(FILE, `{\n${head},\n"types": {\n${lines.sort().join(",\n")}\n}\n}\n`);

webhook.close().closeAllConnections();
cluster.close();
await plane.stop();
