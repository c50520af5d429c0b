export type { WatchEvent } from "./answers.js";
export { ApiError, isApiError, type Outcome, type Status } from "./api-error.js";
export { backoffMs, pause } from "./backoff.js";
export { connectCluster } from "./client.js";
export type {
  ClusterClient,
  DeleteOptions,
  ListOptions,
  ListPage,
  ReadOptions,
  WatchOptions,
  WriteOptions,
} from "./client.js";
export { describeKind, type DiscoveredResource } from "./discovery.js";
export { Informer, type ClusterLog, type InformerOptions } from "./informer.js";
export { Informers } from "./informers.js";
export type { ConnectOptions } from "./kubeconfig.js";
export { objectKey, type ObjectChange } from "./object-cache.js";
export { apiVersionOf, collectionPath, objectPath } from "./resource.js";
export type {
  ClusterObject,
  KindReference,
  ListScope,
  ObjectAddress,
  ObjectMetadata,
  OwnerReference,
  Resource,
} from "./resource.js";
export type { CallOptions, RequestOptions } from "./transport.js";
