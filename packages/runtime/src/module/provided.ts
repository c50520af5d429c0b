import * as clientNode from "@kubernetes/client-node";
import * as pepr from "@pepr/sdk";
import { connectedFluentFiles } from "@pepr/sdk/host";
import * as fluentClient from "kubernetes-fluent-client";
import * as fluentFetch from "kubernetes-fluent-client/dist/fetch.js";
import * as fluentTypes from "kubernetes-fluent-client/dist/fluent/shared-types.js";
import * as fluentHelpers from "kubernetes-fluent-client/dist/helpers.js";
import * as fluentKinds from "kubernetes-fluent-client/dist/kinds.js";

/** The packages that a bundle leaves out and its host supplies, so that there is one instance of each. */
const PROVIDED_PACKAGES = ["pepr", "@pepr/sdk", "kubernetes-fluent-client", "@kubernetes/client-node"];

/** Every file that the client itself runs. The others belong to its code generator. */
const FLUENT_FILES = [fluentFetch, fluentHelpers, fluentKinds, fluentTypes, ...connectedFluentFiles];

/** The client's root, with the SDK's `K8s`, which has the host's connection. */
const FLUENT_ROOT = { ...fluentClient, K8s: pepr.K8s };

/** What `require(id)` gives a bundle. A deep import gets every value of its package. Undefined for other ids. */
export function providedModule(id: string): object | undefined {
  const name = PROVIDED_PACKAGES.find(known => id === known || id.startsWith(`${known}/`));
  if (!name) return undefined;
  if (name === "@kubernetes/client-node") return clientNode;
  if (name !== "kubernetes-fluent-client")
    return id === name ? pepr : { ...pepr.PeprUtils, ...pepr.sdk, ...pepr };
  if (id === name) return FLUENT_ROOT;
  if (/\/upstream(\.js)?$/.test(id)) return fluentClient.kind;
  return Object.assign({}, ...FLUENT_FILES, FLUENT_ROOT) as object;
}
