import { isClusterScoped, pluralOf } from "@pepr/sdk/host";
import { groupKind, groupKindOf, typeOf, type KubeObject } from "../object.js";
import { builtinTypeOf } from "@pepr/sdk/kinds";
import type { CrdSpec, CrdVersion } from "./api-server/custom-resources.js";
import { decode } from "./api-server/decode.js";

export const CRD = "CustomResourceDefinition.apiextensions.k8s.io";

/** What discovery would say of a kind. One that is neither built in nor among the CRDs is taken to be namespaced. */
export class KindCatalog {
  readonly #crds = new Map<string, CrdSpec>();

  constructor(objects: Iterable<KubeObject>) {
    for (const object of objects) this.learn(object);
  }

  /** Takes note of a CRD, and of no other object. */
  learn(object: KubeObject): void {
    if (groupKindOf(object) !== CRD) return;
    // A malformed one is reported when it is tested. Here its broken parts are left out.
    const crd = decode(object, builtinTypeOf(object) ?? "any", { unknown: [], errors: [] });
    const spec = Object((crd as KubeObject).spec) as CrdSpec;
    this.#crds.set(groupKind({ group: spec.group ?? "", kind: spec.names?.kind ?? "" }), spec);
  }

  crdOf(object: KubeObject): CrdSpec | undefined {
    return this.#crds.get(groupKindOf(object));
  }

  /** A custom resource's version, or another of its kind, if its CRD serves that. */
  servedVersion(object: KubeObject, name = typeOf(object).version): CrdVersion | undefined {
    return this.crdOf(object)?.versions?.find(version => version?.name === name && version.served);
  }

  isNamespaced(object: KubeObject): boolean {
    return !isClusterScoped(typeOf(object)) && this.crdOf(object)?.scope !== "Cluster";
  }

  pluralOf(object: KubeObject): string {
    return this.crdOf(object)?.names?.plural ?? pluralOf(object.kind);
  }
}
