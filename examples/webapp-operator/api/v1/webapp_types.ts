import { defineKind, type StatusCondition } from "pepr";

export interface WebAppSpec {
  /** @minLength 1 */
  image: string;
  /**
   * @integer
   * @minimum 0
   * @default 1
   */
  replicas?: number;
  /**
   * @integer
   * @minimum 1
   * @maximum 65535
   * @default 8080
   */
  port?: number;
  /** A Secret in the same namespace, whose keys become environment variables. */
  secretName?: string;
  /**
   * Each gets an Ingress.
   * @listType set
   */
  hosts?: string[];
}

export interface WebAppStatus {
  /** @printColumn Ready */
  conditions?: StatusCondition[];
}

export const WebApp = defineKind<WebAppSpec, WebAppStatus>({
  group: "example.com",
  version: "v1",
  kind: "WebApp",
  storage: true,
  rules: [
    {
      rule: "self.metadata.name.matches('^[a-z][a-z0-9-]{0,62}$')",
      message: "The name must suit a Service.",
    },
  ],
});
export type WebApp = InstanceType<typeof WebApp>;
