// Types that modules written for Pepr import, and that the SDK itself has no use for.
import type {
  GenericClass,
  KubernetesListObject,
  KubernetesObject,
  WatchEvent,
} from "kubernetes-fluent-client";
import type { AdmissionRequest } from "./admission/protocol.js";
import type { WatchLogAction } from "./bindings/binding.js";

/**
 * An older name of `AdmissionRequest`.
 * @example const user = (request: Request<a.Pod>) => request.userInfo.username;
 */
export type Request<T = KubernetesObject> = AdmissionRequest<T>;

/**
 * An older name of `WatchLogAction`.
 * @example const note: WatchAction<typeof a.Pod> = (pod, phase) => Log.info({ phase }, pod.metadata?.name);
 */
export type WatchAction<
  T extends GenericClass,
  K extends KubernetesObject = InstanceType<T>,
> = WatchLogAction<T, K>;

/**
 * A regular expression, beside its text.
 * @example const filter: RegExpFilter = { obj: /^team-/, source: "^team-" };
 */
export interface RegExpFilter {
  obj: RegExp;
  source: string;
}

/**
 * The contents of a Secret of type `kubernetes.io/dockerconfigjson`.
 * @example const servers = (secret: ImagePullSecret) => Object.keys(secret.auths);
 */
export interface ImagePullSecret {
  auths: Record<string, { username: string; password: string; email: string; auth: string }>;
}

/**
 * What a kubernetes-fluent-client watcher passes with each of its events.
 * @example const onGiveUp = (error: WatchEventArgs<WatchEvent.GIVE_UP, typeof a.Pod>) => Log.error(error.message);
 */
export type WatchEventArgs<K extends WatchEvent, T extends GenericClass> = {
  [WatchEvent.CONNECT]: string;
  [WatchEvent.DATA]: InstanceType<T>;
  [WatchEvent.LIST]: KubernetesListObject<InstanceType<T>>;
  [WatchEvent.ABORT]: Error;
  [WatchEvent.DATA_ERROR]: Error;
  [WatchEvent.GIVE_UP]: Error;
  [WatchEvent.LIST_ERROR]: Error;
  [WatchEvent.NETWORK_ERROR]: Error;
  [WatchEvent.WATCH_ERROR]: Error;
  [WatchEvent.RECONNECT]: number;
  [WatchEvent.RECONNECT_PENDING]: undefined;
  [WatchEvent.INC_RESYNC_FAILURE_COUNT]: number;
  [WatchEvent.OLD_RESOURCE_VERSION]: string;
  [WatchEvent.CACHE_MISS]: string;
  [WatchEvent.INIT_CACHE_MISS]: string;
}[K];
