import type { ClusterObject } from "@pepr/runtime";
import { pluralOf, typeOf, type KindRecord } from "@pepr/sdk/host";
import { appliable, homeOf, kindAmong } from "./appliable.js";
import type { Writer } from "./writer.js";

/** Applies an object with `owner` as its controller. `owns` are the kinds that it need not name in full. */
export async function applyOwned(
  writer: Writer,
  owner: ClusterObject,
  owns: KindRecord[],
  given: ClusterObject,
): Promise<ClusterObject> {
  const kind = kindAmong(owns, given) ?? statedKind(given);
  const { resource, object } = await appliable(writer, kind, given, homeOf(owner));
  const { name = "", namespace, uid = "" } = owner.metadata ?? {};
  if (namespace && object.metadata.namespace !== namespace) {
    throw new TypeError(
      `${kind.kind} ${object.metadata.name} is outside the namespace ${namespace}, where its owner is. Use Generate for it.`,
    );
  }
  const others = (object.metadata.ownerReferences ?? []).filter(reference => reference.uid !== uid);
  const own = { apiVersion: owner.apiVersion!, kind: owner.kind!, name, uid, controller: true };
  object.metadata.ownerReferences = [...others, own];
  return writer.cluster.apply(resource, object, { fieldManager: writer.name, force: true });
}

function statedKind(given: ClusterObject | undefined): KindRecord {
  const { apiVersion, kind } = given ?? {};
  if (apiVersion && kind) return { ...typeOf({ apiVersion, kind }), plural: pluralOf(kind) };
  throw new TypeError("apply cannot tell the object's kind. Give it a kind, and name that kind in Owns.");
}
