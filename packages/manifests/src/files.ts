import { resourceName, SYSTEM_NAMESPACE } from "@pepr/sdk/host";
import { moduleObjects } from "./blueprints.js";
import { CHART_VERSION, helmChart, SHARED_CHART, sharedChart } from "./chart.js";
import { ROLES } from "./images.js";
import { isModuleCrd } from "./module-crds.js";
import { UUID_LABEL, type Manifest } from "./object.js";
import { withinZarfLimit, zarfName, type Release } from "./release.js";
import { releaseValues, type Values } from "./values.js";
import { toYaml, toYamlDocuments } from "./yaml.js";

/** What a Zarf package installs: the YAML file or the chart. */
export type ZarfForm = "manifest" | "chart";

type Files = Record<string, string>;

/** What a Zarf component installs, and the files that only it needs. */
interface ZarfContents {
  installs: { charts?: object[]; manifests?: object[] };
  files: Files;
}

const SHARED_WARNING = `#
# WARNING: \`kubectl delete -f\` on this file also deletes the namespace ${SYSTEM_NAMESPACE} and the PeprStore
# CRD, and with them every module and all stored data. Remove the module with \`pepr destroy\`, or build
# with --no-shared to leave those two out.
`;

const CRDS_WARNING = `#
# WARNING: \`kubectl delete -f\` on this file deletes the module's CRDs, and every object of their kinds.
# \`pepr destroy\` leaves them.
`;

const crdsPath = ({ registry }: Release): string => `pepr-crds-${registry.module.uuid}.yaml`;
const yamlPath = ({ registry }: Release): string => `pepr-module-${registry.module.uuid}.yaml`;
const chartPath = ({ registry }: Release): string => `${registry.module.uuid}-chart`;

/** The YAML file, the chart and the Zarf package, by their paths in the output folder. */
export function releaseFiles(release: Release, zarf: ZarfForm = "manifest"): Files {
  const values = releaseValues(release);
  const objects = moduleObjects(release, values);
  const yamls = yamlFiles(release, values, objects);
  const { installs, files } =
    zarf === "chart" ? zarfChart(release) : zarfManifest(release, objects, Object.keys(yamls));
  return {
    ...yamls,
    ...inFolder(chartPath(release), helmChart(release)),
    "zarf.yaml": zarfPackage(release, values, installs),
    ...files,
  };
}

/**
 * With `--no-shared` the module's file must be safe to `kubectl delete`, so its CRDs then go in a file of their
 * own.
 */
function yamlFiles(release: Release, values: Values, objects: Manifest[]): Files {
  const crds = objects.filter(isModuleCrd);
  if (values.sharedObjects || crds.length === 0)
    return {
      [yamlPath(release)]: header(values) + (crds.length > 0 ? CRDS_WARNING : "") + toYamlDocuments(objects),
    };
  const crdsHeader = "# Written by `pepr build`. Install it first, with `kubectl apply --server-side -f`.\n";
  return {
    [crdsPath(release)]: crdsHeader + CRDS_WARNING + toYamlDocuments(crds),
    [yamlPath(release)]: header(values) + toYamlDocuments(objects.filter(object => !isModuleCrd(object))),
  };
}

function header({ secrets, sharedObjects }: Values): string {
  const contents = secrets.apiPath
    ? "It holds the secret part of the webhooks' path, from the values."
    : "It holds no key or token, and can be committed.";
  return `# Written by \`pepr build\`. ${contents}
# Install it with \`kubectl apply --server-side -f\`.
${sharedObjects ? SHARED_WARNING : ""}`;
}

function inFolder(folder: string, files: Files): Files {
  return Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
}

function zarfChart(release: Release): ZarfContents {
  const chart = { version: CHART_VERSION, localPath: chartPath(release) };
  return {
    installs: { charts: [{ name: zarfName(release), namespace: SYSTEM_NAMESPACE, ...chart }] },
    files: {},
  };
}

/**
 * Zarf wraps manifests in a Helm release, which fails on a CRD that exists. So the CRD goes in a chart that
 * looks first. The rest stays under `manifests`, whose release has the name that Pepr's package gave it.
 */
function zarfManifest(release: Release, objects: Manifest[], yamls: string[]): ZarfContents {
  const manifests = (...files: string[]): object[] => [
    { name: zarfName(release), namespace: SYSTEM_NAMESPACE, files },
  ];
  const own = objects.filter(({ kind, metadata }) => kind === "Namespace" || metadata.labels?.[UUID_LABEL]);
  if (own.length === objects.length) return { installs: { manifests: manifests(...yamls) }, files: {} };

  const file = `zarf/${yamlPath(release)}`;
  const shared = {
    name: SHARED_CHART,
    namespace: SYSTEM_NAMESPACE,
    releaseName: withinZarfLimit(`${SHARED_CHART}-${release.registry.module.uuid}`),
    version: CHART_VERSION,
    localPath: `zarf/${SHARED_CHART}`,
  };
  return {
    installs: { charts: [shared], manifests: manifests(file) },
    files: { [file]: toYamlDocuments(own), ...inFolder(shared.localPath, sharedChart(release)) },
  };
}

function zarfPackage(release: Release, values: Values, installs: ZarfContents["installs"]): string {
  const { uuid, description, version } = release.registry.module;
  const images = ROLES.filter(role => values[role].enabled || (role === "admission" && values.reports)).map(
    role => values[role].image,
  );
  return toYaml({
    kind: "ZarfPackageConfig",
    metadata: { name: resourceName(uuid), description: `Pepr Module: ${description}`, version },
    components: [{ name: zarfName(release), required: true, images: [...new Set(images)], ...installs }],
  });
}
