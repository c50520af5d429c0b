import type { TestProject } from "vitest/node";
import { ensurePrograms } from "../../packages/control-plane/src/index.js";
import { createAuthority, issueCertificate } from "../../packages/runtime/src/certificates/issue.js";

declare module "vitest" {
  interface ProvidedContext {
    hasControlPlane: boolean;
    servingCertificate: { ca: string; cert: string; key: string };
  }
}

/** Does once what many test files need. */
export default async function setup(project: TestProject): Promise<void> {
  await Promise.all([provideControlPlane(project), provideCertificate(project)]);
}

async function provideCertificate(project: TestProject): Promise<void> {
  const authority = await createAuthority("test");
  const pair = await issueCertificate(authority, ["127.0.0.1", "localhost"]);
  project.provide("servingCertificate", { ca: authority.cert, ...pair });
}

/** Finds or installs etcd and kube-apiserver. */
async function provideControlPlane(project: TestProject): Promise<void> {
  try {
    await ensurePrograms({ onProgress: message => console.error(message) });
    project.provide("hasControlPlane", true);
  } catch (error) {
    if (process.env.CI === "true") throw error;
    console.error(`${(error as Error).message}\nThe tests that need a cluster are skipped.`);
    project.provide("hasControlPlane", false);
  }
}
