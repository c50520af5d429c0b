// How `pepr test` and `pepr audit` grow with their input, with the restricted Pod Security level as the module.
// Usage, after `npm run build`: node bench/policy-scale.js
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { performance } from "node:perf_hooks";
import { text } from "node:stream/consumers";
import { stringify } from "yaml";
import { startControlPlane } from "../packages/control-plane/dist/index.js";
import { connectCluster } from "../packages/runtime/dist/index.js";

const fromRoot = path => join(import.meta.dirname, "..", path);
const PODS = { group: "", version: "v1", kind: "Pod", plural: "pods" };
const folder = mkdtempSync(join(tmpdir(), "pepr-bench-"));
const write = (name, content) => writeFileSync(join(folder, name), content);

/** One in a hundred breaks a rule. */
const pod = index => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name: `web-${index}`, namespace: "default", labels: { app: "web" } },
  spec: {
    securityContext: { runAsNonRoot: index % 100 !== 0, seccompProfile: { type: "RuntimeDefault" } },
    containers: ["app", "proxy"].map(name => ({
      name,
      image: `example.com/${name}:1`,
      env: Array.from({ length: 5 }, (_, i) => ({ name: `SETTING_${i}`, value: `${index}-${i}` })),
      securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
    })),
  },
});

async function measure(args, env) {
  const startedAt = performance.now();
  const command = ["--require", "./usage.cjs", fromRoot("packages/cli/dist/bin/pepr.js"), ...args];
  const child = spawn(process.execPath, command, { cwd: folder, env: { ...process.env, ...env } });
  const [output, errors, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "exit"),
  ]);
  if (code !== 1) throw new Error(`pepr ${args[0]} exited with ${code}:\n${errors}`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(join(folder, "usage.json"), "utf8"));
  const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
  const cpu = ((userCPUTime + systemCPUTime) / 1e6).toFixed(1);
  const summary = output.trimEnd().split("\n").at(-1);
  console.log(
    `pepr ${args[0]}: ${seconds} s, ${cpu} s of CPU, peak ${Math.round(maxRSS / 1024)} MiB. ${summary}`,
  );
}

write("package.json", JSON.stringify({ pepr: { uuid: "bench", onError: "reject" } }));
write(
  "usage.cjs",
  'process.on("exit", () => require("fs").writeFileSync("usage.json", JSON.stringify(process.resourceUsage())));',
);
write(
  "pepr.ts",
  `import { PeprModule } from "pepr";
  import { podSecurity } from ${JSON.stringify(fromRoot("examples/pod-security/src/index.ts"))};
  import packageJson from "./package.json";
  new PeprModule(packageJson, [podSecurity({ level: "restricted" })]);`,
);

let plane;
try {
  for (const count of [1, 1000, 10_000]) {
    write("pods.yaml", Array.from({ length: count }, (_, index) => stringify(pod(index))).join("---\n"));
    await measure(["test", "pods.yaml"]);
  }

  plane = await startControlPlane();
  const cluster = connectCluster({ kubeconfig: plane.kubeconfig });
  let created = 0;
  for (const count of [2000, 20_000]) {
    const fill = async () => {
      while (created < count) await cluster.create(PODS, pod(created++));
    };
    await Promise.all(Array.from({ length: 8 }, fill));
    await measure(["audit"], { KUBECONFIG: plane.kubeconfig });
  }
  cluster.close();
} finally {
  await plane?.stop();
  rmSync(folder, { recursive: true });
}
