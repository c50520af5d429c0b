import type { KubernetesObject } from "kubernetes-fluent-client";
import { cloneJson } from "../objects/json.js";
import type { AdmissionRequest } from "./protocol.js";
import { SecretCodec, type SecretData } from "./secret-codec.js";

/** What a host has already worked out for a request. */
export interface PreparedObject<T> {
  raw: T;
  secret?: SecretCodec;
}

/** The object that a request is about: the old one on DELETE, where there is no new one. */
export function subjectOf<T>(request: AdmissionRequest<T>): T | undefined {
  return (request.operation as string) === "DELETE" ? request.oldObject : request.object;
}

/** What mutations and validations can both ask of a request. */
export abstract class PeprRequest<T extends KubernetesObject> {
  /**
   * The object under review; on DELETE, the one being deleted.
   * @example const replicas = request.Raw.spec?.replicas;
   */
  Raw: T;
  readonly #request: AdmissionRequest<T>;
  #secret: SecretCodec | undefined;

  constructor(request: AdmissionRequest<T>, prepared?: PreparedObject<T>) {
    const raw = prepared ? prepared.raw : cloneJson(subjectOf(request));
    if (!raw) throw new Error(`The ${request.operation} request holds no object.`);
    this.Raw = raw;
    this.#request = request;
    this.#secret = prepared?.secret;
  }

  /**
   * The stored object, on UPDATE and DELETE. A Secret's values are base64 here.
   * @example const grew = request.Raw.spec!.replicas! > request.OldResource!.spec!.replicas!;
   */
  get OldResource(): T | undefined {
    return this.#request.oldObject;
  }

  /**
   * The whole request, as the API server sent it.
   * @example const user = request.Request.userInfo.username;
   */
  get Request(): AdmissionRequest<T> {
    return this.#request;
  }

  /**
   * Whether the API server will discard the result. Writes to the Store are then dropped for you.
   * @example if (!request.IsDryRun) await K8s(a.ConfigMap).Apply(companion);
   */
  get IsDryRun(): boolean | undefined {
    return this.#request.dryRun;
  }

  /**
   * Whether the callback may change anything outside the object: false on a dry run.
   * @example if (request.PermitSideEffects) await notify(request.Raw);
   */
  get PermitSideEffects(): boolean {
    return !this.#request.dryRun;
  }

  // Methods are bound, because modules destructure them.

  /**
   * Whether the object has a label, with any value.
   * @example request.HasLabel("team");
   */
  HasLabel = (key: string): boolean => hasValue(this.Raw.metadata?.labels, key);

  /**
   * Whether the object has an annotation, with any value.
   * @example request.HasAnnotation("example.com/owner");
   */
  HasAnnotation = (key: string): boolean => hasValue(this.Raw.metadata?.annotations, key);

  /**
   * A Secret's value as bytes, whether `Raw.data` shows it as text or as base64.
   * @example const keystore = request.GetSecretBytes("keystore.p12");
   */
  GetSecretBytes = (key: string): Buffer | undefined => this.secretCodec.read(this.Raw as SecretData, key);

  /**
   * A Secret's value as UTF-8 text, whether `Raw.data` shows it as text or as base64.
   * @example const password = request.GetSecretText("password");
   */
  GetSecretText = (key: string): string | undefined => this.GetSecretBytes(key)?.toString();

  /** @internal */
  get secretCodec(): SecretCodec {
    return (this.#secret ??= new SecretCodec());
  }
}

function hasValue(map: Record<string, string> | undefined, key: string): boolean {
  return map?.[key] !== undefined && Object.hasOwn(map, key);
}
