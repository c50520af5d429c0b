import { storeCrd, systemNamespace, UUID_LABEL, type Manifest } from "@pepr/manifests";
import { Holder, pause, type ClusterClient, type ConnectOptions } from "@pepr/runtime";
import { FINALIZER, namesOf, resourceName } from "@pepr/sdk/host";
import { settingsOf } from "../build/module-folder.js";
import { CliError } from "../cli-error.js";
import { withCluster } from "../cluster.js";
import { checkObjectName } from "../object-name.js";
import { readPackageJson } from "../project/package-json.js";
import { interruptibly } from "../terminal/interrupt.js";
import { warn, withProgress } from "../terminal/progress.js";
import { confirm } from "../terminal/prompt.js";
import { printableLine } from "../terminal/text.js";
import { describeKeptCrds } from "./crds.js";
import { HeldObjects } from "./held-objects.js";
import { describeCluster, helmReleaseOf, installedObjects, isWebhookConfiguration } from "./objects.js";
import { listAll, removeObject } from "./objects.js";
import { podsOf } from "./pods.js";
import { removeProbe } from "./probe.js";
import { clearReports } from "./reports.js";
import { POLL_MS } from "./rollout.js";

export interface DestroyOptions extends ConnectOptions {
  uuid?: string;
  deleteData?: boolean;
  yes?: boolean;
}

const STORE = { apiVersion: "pepr.dev/v1", kind: "PeprStore" };
/** Longer than the pods' grace period. One that outlasts it is on a node that does not answer. */
const POD_EXIT_MS = 60_000;

export async function destroyModule(options: DestroyOptions): Promise<void> {
  const { uuid = settingsOf({ packageJson: readPackageJson(".") }).uuid, deleteData } = options;
  checkObjectName("The uuid", uuid);
  await withCluster(options, async cluster => {
    const installed = await installedObjects(cluster, uuid);
    const hasData = (await storesOf(cluster, uuid)).length > 0;
    if (installed.length === 0 && !hasData) {
      throw new CliError(
        `${describeCluster(cluster)} has no module ${uuid}.`,
        "pepr uuid lists those that it has.",
      );
    }
    const extent = deleteData ? ", with its stored data (and pepr-system, if no other module uses it)" : "";
    await confirm(`Remove ${uuid} from ${describeCluster(cluster)}${extent}?`, options);

    const held = new HeldObjects(
      cluster,
      new Holder(cluster, { name: resourceName(uuid), uuid, capabilities: [] }),
    );
    await held.readKinds(installed);
    const again = `pepr destroy ${uuid}${deleteData ? " --delete-data" : ""}`;
    const removedShared = await interruptibly(
      () =>
        `${uuid} is partly removed, and may enforce nothing. Run ${again} again to finish, or deploy it to bring it back.`,
      async () => {
        await withProgress("Removing the webhooks", update =>
          removeObjects(cluster, uuid, installed, update),
        );
        return deleteData && (await removeData(cluster, uuid));
      },
    );
    console.log(printableLine(`Removed ${uuid} from ${cluster.contextName}`));
    if (removedShared) console.log("No module was left, so the namespace and the CRD were removed too.");
    if (hasData && !deleteData)
      console.log(`Its stored data remains. To delete it: pepr destroy ${uuid} --delete-data`);
    await describeKeptCrds(cluster, uuid);

    const helmRelease = helmReleaseOf(installed);
    if (helmRelease) warn(`Helm still records the release ${helmRelease}. Run helm uninstall too.`);
    // The finalizer stands for cleanup that has not run, so it is only listed.
    held.warnOf(
      await held.all(),
      `These objects still have the finalizer ${FINALIZER}, so deleting one will hang`,
      "Deploy the module again to finalize them. To free them with no cleanup, run",
    );
  });
}

async function removeObjects(
  cluster: ClusterClient,
  uuid: string,
  installed: Manifest[],
  update: (label: string) => void,
): Promise<void> {
  const isFirst = (object: Manifest): boolean =>
    isWebhookConfiguration(object) || object.kind === "Deployment";
  await remove(cluster, installed.filter(isFirst));
  await removeProbe(cluster, uuid);
  // Until they exit, the pods need their rights to flush the store.
  update("Waiting for the pods to exit");
  const deadline = performance.now() + POD_EXIT_MS;
  while ((await podsOf(cluster, uuid)).length > 0 && performance.now() < deadline) await pause(POLL_MS);
  update("Removing the rest");
  const { base, scanner } = namesOf({ uuid });
  await clearReports(
    cluster,
    base,
    installed.some(({ metadata }) => metadata.name === scanner),
  );
  await remove(
    cluster,
    installed.filter(object => !isFirst(object)),
  );
}

/** Returns whether the shared objects went too. */
async function removeData(cluster: ClusterClient, uuid: string): Promise<boolean> {
  await remove(cluster, await storesOf(cluster, uuid));
  const others = [
    ...(await listAll(cluster, { apiVersion: "apps/v1", kind: "Deployment" }, { labelSelector: UUID_LABEL })),
    ...(await listAll(cluster, STORE, { namespace: undefined })),
  ];
  if (others.length === 0) await remove(cluster, [storeCrd(), systemNamespace()]);
  return others.length === 0;
}

async function storesOf(cluster: ClusterClient, uuid: string): Promise<Manifest[]> {
  const names = ["store", "schedule", "watch"].map(suffix => `${resourceName(uuid)}-${suffix}`);
  return (await listAll(cluster, STORE)).filter(({ metadata }) => names.includes(metadata.name));
}

async function remove(cluster: ClusterClient, objects: Manifest[]): Promise<void> {
  for (const object of objects) await removeObject(cluster, object);
}
