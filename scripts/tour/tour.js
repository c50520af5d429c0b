// `npm start`: the examples at work on a real API server. It prints only what that server answers.
import { styleText } from "node:util";
import jsonPatch from "fast-json-patch";
import { apiOf, readObjects, waitFor, withExample } from "./session.js";

const heading = text => console.log(`\n${styleText("bold", text, { stream: process.stdout })}`);
const show = (color, verb, text) =>
  console.log(`  ${styleText(color, verb.padEnd(9), { stream: process.stdout })} ${text}`);

/** Returns the Pods that were stored. */
async function showAdmission(api) {
  heading("Admission: examples/hello-pepr reviews the Pods in its samples.yaml");
  const [namespace, ...pods] = readObjects("examples/hello-pepr/samples.yaml");
  await api("POST", "/api/v1/namespaces", namespace);
  const stored = [];
  for (const pod of pods) {
    const { name, namespace } = pod.metadata;
    const { ok, warnings, body } = await api("POST", `/api/v1/namespaces/${namespace}/pods`, pod);
    show(ok ? "green" : "red", ok ? "stored" : "denied", `Pod ${name}${ok ? "" : `: ${body.message}`}`);
    if (!ok) continue;
    stored.push(body);

    // The module does not act in `default`, so a dry run there shows what the API server alone would add.
    const plain = await api("POST", "/api/v1/namespaces/default/pods?dryRun=All", {
      ...pod,
      metadata: { name },
    });
    const compared = ({ metadata: { labels = {} }, spec }) => ({ metadata: { labels }, spec });
    for (const { path, value } of jsonPatch.compare(compared(plain.body), compared(body))) {
      show("cyan", "  patched", `${path} = ${JSON.stringify(value)}`);
    }
    for (const warning of warnings) show("yellow", "  warned", warning);
  }
  if (stored.length === 0 || stored.length === pods.length) throw new Error("The module decided nothing.");
  return stored;
}

async function showStore(api, pods) {
  heading("The store: the module watches Pods, and records their images in the cluster");
  const path = "/apis/pepr.dev/v1/namespaces/pepr-system/peprstores/dev-pepr-hello-pepr-store";
  const entries = await waitFor("the store", async () => {
    const { data = {} } = (await api("GET", path)).body;
    const images = Object.entries(data).filter(([key]) => key.includes("image/"));
    return images.length === pods.length && images;
  });
  for (const [key, value] of entries) show("green", "saved", `${key} = ${value}`);
}

try {
  await withExample("hello-pepr", undefined, async kubeconfig => {
    const api = apiOf(kubeconfig);
    await showStore(api, await showAdmission(api));
  });
  console.log("\nThe control plane is gone again. To write a module of your own, see docs/tutorial.md.");
} catch (error) {
  console.error(`The tour failed: ${error.message}`);
  process.exitCode = 1;
}
