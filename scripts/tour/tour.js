// `npm start`: the examples at work on a real API server. It prints only what that server answers.
import { styleText } from "node:util";
import jsonPatch from "fast-json-patch";
import { withStoppedModule } from "./prefilter.js";
import { apiOf, pepr, readObjects, waitFor, withExample } from "./session.js";

const heading = text => console.log(`\n${styleText("bold", text, { stream: process.stdout })}`);
const show = (color, verb, text) =>
  console.log(`  ${styleText(color, verb.padEnd(9), { stream: process.stdout })} ${text}`);
/** A denial's reason, without the API server's preamble. */
const reasonOf = ({ message }) => message.replace(/^admission webhook "[^"]*" denied the request: /, "");

/** Returns the Pods that were stored. */
async function showAdmission(api) {
  heading("1. A module patches and denies Pods (examples/hello-pepr)");
  const [namespace, ...pods] = readObjects("examples/hello-pepr/samples.yaml");
  await api("POST", "/api/v1/namespaces", namespace);
  const stored = [];
  for (const pod of pods) {
    const { name, namespace } = pod.metadata;
    const { ok, warnings, body } = await api("POST", `/api/v1/namespaces/${namespace}/pods`, pod);
    show(ok ? "green" : "red", ok ? "stored" : "denied", `Pod ${name}${ok ? "" : `: ${reasonOf(body)}`}`);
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
  heading("2. It also watches the Pods, and saves their images in its store");
  const path = "/apis/pepr.dev/v1/namespaces/pepr-system/peprstores/dev-pepr-hello-pepr-store";
  const entries = await waitFor("the store", async () => {
    const { data = {} } = (await api("GET", path)).body;
    const images = Object.entries(data).filter(([key]) => key.includes("image/"));
    return images.length === pods.length && images;
  });
  for (const [key, value] of entries) show("green", "saved", `${key.replace(/^.*?-v2-/, "")} = ${value}`);
}

async function showPrefilter(api, kubeconfig) {
  heading("3. Rules that are compiled to CEL work while their module is down (examples/restricted-pods)");
  const [compliant, privileged] = readObjects("examples/restricted-pods/samples.yaml");
  const create = pod => api("POST", "/api/v1/namespaces/default/pods", pod);
  await withStoppedModule("restricted-pods", kubeconfig, async () => {
    const refusal = await waitFor("the server to end", async () => {
      const { body } = await create(privileged);
      return /failed calling webhook/.exec(body.message)?.[0];
    });
    const { body } = await waitFor("the compliant Pod", () =>
      create(compliant).then(reply => reply.ok && reply),
    );
    show("green", "stored", `Pod ${body.metadata.name}, which the API server checked by itself`);
    show(
      "red",
      "refused",
      `Pod ${privileged.metadata.name} breaks a rule, so it needs the module: ${refusal}`,
    );
  });
}

async function showPolicy(api, kubeconfig) {
  heading("4. A new policy reports an old Pod, and a team gets an exception (examples/image-policy)");
  const [namespace, pod] = readObjects("examples/image-policy/setup.yaml");
  const [cronJob, exception] = readObjects("examples/image-policy/samples.yaml");
  const exceptions = "/apis/pepr.dev/v1/namespaces/billing/peprexceptions";
  await api("POST", "/api/v1/namespaces", namespace);
  await api("POST", "/api/v1/namespaces/billing/pods", pod);

  const showReport = async (color, wanted, count) => {
    const { results } = await waitFor("the report", async () => {
      const { body } = await api("GET", "/apis/wgpolicyk8s.io/v1alpha2/namespaces/billing/policyreports");
      return body.items?.find(({ summary }) => summary[wanted] === count);
    });
    for (const { result, resources, message, properties } of results) {
      const [{ kind, name }] = resources;
      show(color, "reported", `${result}: ${kind} ${name}: ${properties.exception ?? message}`);
    }
  };
  const createCronJob = () => api("POST", "/apis/batch/v1/namespaces/billing/cronjobs", cronJob);
  const stateOf = async wanted => {
    const { status } = (await api("GET", `${exceptions}/ledger`)).body;
    return status?.state === wanted && `${status.state}. ${status.message}`;
  };

  await withExample("image-policy", kubeconfig, async () => {
    await showReport("red", "fail", 1);
    await api("POST", exceptions, exception);
    show("yellow", "asked", `PeprException ledger: ${await waitFor("its state", () => stateOf("Waiting"))}`);
    const refused = await createCronJob();
    if (refused.ok) throw new Error("An exception held before its approval.");
    show("red", "denied", `CronJob ledger-export: ${reasonOf(refused.body)}`);

    pepr(kubeconfig, "exception approve ledger -n billing");
    show("green", "approved", `PeprException ledger: ${await waitFor("its state", () => stateOf("Active"))}`);
    await waitFor("the CronJob", async () => (await createCronJob()).ok);
    show("green", "stored", "CronJob ledger-export");
    await showReport("cyan", "skip", 2);
  });
}

async function showOperator(api, kubeconfig) {
  heading("5. An operator runs a WebApp as a Deployment and a Service (examples/webapp-operator)");
  const [catalog] = readObjects("examples/webapp-operator/setup.yaml");
  const [app] = readObjects("examples/webapp-operator/samples.yaml");
  const { name, namespace } = app.metadata;
  const apps = `/apis/example.com/v1/namespaces/${namespace}/webapps`;
  const deployment = `/apis/apps/v1/namespaces/${namespace}/deployments/${name}`;
  const entry = `/api/v1/namespaces/${catalog.metadata.name}/configmaps/${name}.${namespace}`;
  const read = async path => (await api("GET", path)).body;
  await api("POST", "/api/v1/namespaces", catalog);

  await withExample("webapp-operator", kubeconfig, async () => {
    await api("POST", apps, app);
    const ready = await waitFor(
      "a status",
      async () => (await read(`${apps}/${name}`)).status?.conditions?.[0],
    );
    for (const path of [deployment, `/api/v1/namespaces/${namespace}/services/${name}`, entry]) {
      await waitFor(path, async () => (await api("GET", path)).ok);
      const { kind, metadata } = await read(path);
      show("green", "created", `${kind} ${metadata.namespace}/${metadata.name}`);
    }
    show("cyan", "reported", `Ready=${ready.status}: ${ready.message} (this cluster has no nodes)`);

    const edited = (await api("PATCH", deployment, { spec: { replicas: 9 } })).body.spec;
    show("yellow", "edited", `the Deployment by hand, to ${edited.replicas} replicas`);
    await waitFor("the repair", async () => (await read(deployment)).spec.replicas !== edited.replicas);
    show("green", "repaired", `it has ${(await read(deployment)).spec.replicas} again`);

    const old = await read(`${apps.replace("/v1/", "/v1alpha1/")}/${name}`);
    show("cyan", "converted", `as ${old.apiVersion}, the WebApp has size ${old.spec.size}`);

    await api("DELETE", `${apps}/${name}`);
    show("yellow", "deleted", `WebApp ${name}`);
    await waitFor("the removal of its catalog entry", async () => (await read(entry)).code === 404);
    show("green", "gone", "the ConfigMap that was generated for it");
  });
}

try {
  await withExample("hello-pepr", undefined, async kubeconfig => {
    const api = apiOf(kubeconfig);
    await showStore(api, await showAdmission(api));
    await showPrefilter(api, kubeconfig);
    await showPolicy(api, kubeconfig);
    await showOperator(api, kubeconfig);
  });
  console.log("\nThe API server has stopped. To write a module of your own, see docs/tutorial.md.");
} catch (error) {
  console.error(`The tour failed: ${error.message}`);
  process.exitCode = 1;
}
