import { defineKind } from "pepr";
import type { WebAppSpec as NewSpec, WebAppStatus } from "../v1/webapp_types";

export interface WebAppSpec extends Omit<NewSpec, "replicas"> {
  /**
   * What v1 calls replicas.
   * @integer
   * @minimum 0
   * @default 1
   */
  size?: number;
}

export const WebApp = defineKind<WebAppSpec, WebAppStatus>({
  group: "example.com",
  version: "v1alpha1",
  kind: "WebApp",
  deprecated: true,
  rules: [
    {
      rule: "self.metadata.name.matches('^[a-z][a-z0-9-]{0,62}$')",
      message: "The name must suit a Service.",
    },
  ],
});
