import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { parseAllDocuments } from "yaml";

export const ROOT = join(import.meta.dirname, "../..");
export const PEPR = join(ROOT, "packages/cli/dist/bin/pepr.js");
const WAIT_LIMIT_MS = 60_000;
/** The steps of `pepr dev` that take long enough to need an explanation. */
const SLOW_STEP = /^(Installing|Starting etcd)/;

export function readObjects(file) {
  return parseAllDocuments(readFileSync(join(ROOT, file), "utf8")).map(document => document.toJS());
}

/**
 * Runs `pepr dev` in an example's folder while `visit` runs. It is given the cluster's kubeconfig.
 * What the command prints is shown only if something fails.
 */
export async function withExample(name, kubeconfig, visit) {
  const where = kubeconfig ? ["--yes", "--host", "127.0.0.1", "--port", "0"] : ["--local"];
  const dev = spawn(process.execPath, [PEPR, "dev", "--no-type-check", ...where], {
    cwd: join(ROOT, "examples", name),
    env: { ...process.env, LOG_LEVEL: "warn", KUBECONFIG: kubeconfig },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const ended = once(dev, "close");
  const output = [];
  createInterface(dev.stderr).on("line", line =>
    SLOW_STEP.test(line) ? console.log(line) : output.push(line),
  );
  try {
    await new Promise((resolve, reject) => {
      createInterface(dev.stdout).on("line", line => {
        const printed = /export KUBECONFIG='(.*)'/.exec(line)?.[1];
        if (printed) kubeconfig = printed;
        else if (line.includes("Ready:")) resolve();
        else output.push(line);
      });
      ended.then(() => reject(new Error(`pepr dev ended before ${name} was ready.`)));
    });
    await visit(kubeconfig);
  } catch (error) {
    console.error(output.join("\n"));
    throw error;
  } finally {
    dev.kill();
    await ended;
  }
}

/** Runs a command of `pepr` against the cluster, and returns what it prints. */
export function pepr(kubeconfig, command) {
  const env = { ...process.env, KUBECONFIG: kubeconfig };
  return execFileSync(process.execPath, [PEPR, ...command.split(" ")], { env, encoding: "utf8" });
}

/** A function that calls the API server as kubectl would, and so sees its warnings. */
export function apiOf(kubeconfig) {
  const { clusters, users } = JSON.parse(readFileSync(kubeconfig, "utf8"));
  const { server, "certificate-authority-data": ca } = clusters[0].cluster;
  const authorization = `Bearer ${users[0].user.token}`;
  return async (method, path, object) => {
    const contentType = method === "PATCH" ? "application/merge-patch+json" : "application/json";
    const headers = { authorization, "content-type": contentType };
    const call = request(server + path, { method, headers, ca: Buffer.from(ca, "base64"), agent: false });
    const [response] = await once(call.end(JSON.stringify(object)), "response");
    const warnings = (response.headersDistinct.warning ?? []).map(text =>
      text.replace(/^299 - "(.*)"$/, "$1"),
    );
    return { ok: response.statusCode < 300, warnings, body: await json(response) };
  };
}

/** The first truthy result of `look`. */
export async function waitFor(what, look) {
  for (const deadline = Date.now() + WAIT_LIMIT_MS; Date.now() < deadline; await setTimeout(100)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
