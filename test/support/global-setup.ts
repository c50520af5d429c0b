import type { TestProject } from "vitest/node";
import { ensurePrograms } from "../../packages/control-plane/src/index.js";

declare module "vitest" {
  interface ProvidedContext {
    hasControlPlane: boolean;
  }
}

/** Finds or installs etcd and kube-apiserver once, before any test file needs them. */
export default async function setup(project: TestProject): Promise<void> {
  try {
    await ensurePrograms({ onProgress: message => console.error(message) });
    project.provide("hasControlPlane", true);
  } catch (error) {
    if (process.env.CI === "true") throw error;
    console.error(`${(error as Error).message}\nThe tests that need a cluster are skipped.`);
    project.provide("hasControlPlane", false);
  }
}
