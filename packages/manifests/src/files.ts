import { resourceName, SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import { moduleObjects } from "./blueprints.js";
import { CHART_VERSION, helmChart } from "./chart.js";
import { ROLES } from "./images.js";
import { neededRoles, type Release } from "./release.js";
import { toYaml } from "./yaml.js";

/** What a Zarf package installs: the YAML file or the chart. */
export type ZarfForm = "manifest" | "chart";

const HEADER = `# Written by \`pepr build\`. It holds no key or token, and can be committed.
# Install it with \`kubectl apply --server-side -f\`.
`;
const SHARED_WARNING = `#
# WARNING: \`kubectl delete -f\` on this file also deletes the namespace ${SYSTEM_NAMESPACE} and the PeprStore
# CRD, and with them every module and all stored data. Remove the module with \`pepr destroy\`, or build
# with --no-shared to leave those two out.
`;

/** The YAML file, the chart and `zarf.yaml`, by their paths in the output folder. */
export function releaseFiles(release: Release, zarf: ZarfForm = "manifest"): Record<string, string> {
  const { uuid } = release.registry.module;
  const paths = { manifest: `pepr-module-${uuid}.yaml`, chart: `${uuid}-chart` };
  const chart = Object.entries(helmChart(release)).map(([path, text]) => [`${paths.chart}/${path}`, text]);
  return {
    [paths.manifest]: moduleYaml(release),
    "zarf.yaml": zarfPackage(release, zarf, paths[zarf]),
    ...(Object.fromEntries(chart) as Record<string, string>),
  };
}

function moduleYaml(release: Release): string {
  const documents = moduleObjects(release).map(object => toYaml(object));
  return HEADER + (release.omitShared ? "" : SHARED_WARNING) + documents.join("---\n");
}

function zarfPackage({ registry, images, customName }: Release, form: ZarfForm, path: string): string {
  const { uuid, description, version } = registry.module;
  const name = customName ?? "module";
  const needed = neededRoles(registry);
  const place = { name, namespace: SYSTEM_NAMESPACE };
  return toYaml({
    kind: "ZarfPackageConfig",
    metadata: { name: resourceName(uuid), description: `Pepr Module: ${description}`, version },
    components: [
      {
        name,
        required: true,
        images: [...new Set(ROLES.filter(role => needed[role]).map(role => images[role]))],
        ...(form === "chart"
          ? { charts: [{ ...place, version: CHART_VERSION, localPath: path }] }
          : { manifests: [{ ...place, files: [path] }] }),
      },
    ],
  });
}
