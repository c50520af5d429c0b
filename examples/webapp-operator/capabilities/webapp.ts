import { a, RegisterKind } from "pepr";

export interface Condition {
  type: string;
  status: "True" | "False";
  reason: string;
  message: string;
  observedGeneration?: number;
  lastTransitionTime: string;
}

/** The kind that setup.yaml defines. The API server fills in `replicas` and `port`. */
export class WebApp extends a.GenericKind {
  declare spec?: { image: string; replicas: number; port: number };
  declare status?: { conditions?: Condition[] };
}

RegisterKind(WebApp, { group: "example.com", version: "v1", kind: "WebApp", plural: "webapps" });
