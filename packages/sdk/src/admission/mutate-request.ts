import type { KubernetesObject } from "kubernetes-fluent-client";
import { mergeJson, type DeepPartial, type JsonObject } from "../objects/json.js";
import { PeprRequest } from "./request.js";
import type { SecretData } from "./secret-codec.js";

/**
 * What a `Mutate` callback gets. Edit `Raw` in place or through the methods; the difference is the patch.
 * @example When(a.Pod).IsCreated().Mutate(pod => pod.SetLabel("team", "payments"));
 */
export class PeprMutateRequest<T extends KubernetesObject> extends PeprRequest<T> {
  /**
   * Adds or replaces a label.
   * @example request.SetLabel("team", "payments").SetLabel("tier", "gold");
   */
  SetLabel = (key: string, value: string): this => {
    ((this.Raw.metadata ??= {}).labels ??= {})[key] = value;
    return this;
  };

  /**
   * Adds or replaces an annotation.
   * @example request.SetAnnotation("example.com/owner", "payments");
   */
  SetAnnotation = (key: string, value: string): this => {
    ((this.Raw.metadata ??= {}).annotations ??= {})[key] = value;
    return this;
  };

  /**
   * Removes a label, if it is there.
   * @example request.RemoveLabel("deprecated");
   */
  RemoveLabel = (key: string): this => {
    delete this.Raw.metadata?.labels?.[key];
    return this;
  };

  /**
   * Removes an annotation, if it is there.
   * @example request.RemoveAnnotation("example.com/debug");
   */
  RemoveAnnotation = (key: string): this => {
    delete this.Raw.metadata?.annotations?.[key];
    return this;
  };

  /**
   * Merges fields into the object at every depth. A list replaces the one that was there.
   * @example request.Merge({ spec: { securityContext: { runAsNonRoot: true } } });
   */
  Merge = (fields: DeepPartial<T>): this => {
    mergeJson(this.Raw as JsonObject, fields);
    return this;
  };

  /**
   * Sets a Secret's value from text or bytes.
   * @example request.SetSecretValue("salt", randomBytes(16));
   */
  SetSecretValue = (key: string, value: string | Uint8Array): this => {
    this.secretCodec.write(this.Raw as SecretData, key, value);
    return this;
  };
}
