import { apiVersionOf, type ClusterObject, type ObjectMetadata, type Resource } from "./resource.js";

/** The part of each object that an informer keeps. */
export interface Projection {
  /** Informers with one kind, scope and projection name are shared. */
  name: string;
  /** Whether the API server need send no more than the metadata. */
  metadataOnly: boolean;
  keep(object: ClusterObject, resource: Resource): ClusterObject;
}

/** `kubectl apply` copies the whole object into this annotation, a Secret's data included. */
export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

/** The metadata, without the two parts that grow with the rest of the object. */
export const METADATA: Projection = {
  name: "metadata",
  metadataOnly: true,
  keep(object, resource) {
    const metadata: ObjectMetadata & { managedFields?: unknown } = { ...object.metadata };
    delete metadata.managedFields;
    if (metadata.annotations?.[LAST_APPLIED] !== undefined) {
      metadata.annotations = { ...metadata.annotations };
      delete metadata.annotations[LAST_APPLIED];
    }
    return { apiVersion: apiVersionOf(resource), kind: resource.kind, metadata };
  },
};

/** Enough to tell that an object has changed, and whose it is. */
export const IDENTITY: Projection = {
  name: "identity",
  metadataOnly: true,
  keep({ metadata: { name, namespace, uid, resourceVersion, ownerReferences } = {} }) {
    return { metadata: { name, namespace, uid, resourceVersion, ownerReferences } };
  },
};
