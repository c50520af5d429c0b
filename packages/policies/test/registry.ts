// A real registry on loopback, with images that the real cosign signs. The benchmark uses it too.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { freePort } from "../../../test/support/ports.js";
import { findTool } from "../../../test/support/tools.js";

export type Layout = "bundle" | "tag";

const programs = { crane: findTool("crane"), cosign: findTool("cosign") };
export const canSign = Boolean(programs.crane && programs.cosign);

export class TestRegistry {
  readonly folder = mkdtempSync(join(tmpdir(), "pepr-registry-"));
  /** What the programs tried to send to any host that is not on loopback. They get no answer. */
  readonly outsideCalls: string[] = [];
  readonly #deadEnd = createServer(socket =>
    socket.once("data", data => this.outsideCalls.push(String(data).split("\r")[0]!) && socket.destroy()),
  );
  #server?: ReturnType<typeof spawn>;
  host = "";

  async start(): Promise<this> {
    await once(this.#deadEnd.listen(0, "127.0.0.1"), "listening");
    this.host = `127.0.0.1:${await freePort()}`;
    this.#server = spawn(programs.crane!, ["registry", "serve", "--address", this.host], { stdio: "ignore" });
    while (!(await fetch(`http://${this.host}/v2/`).catch(() => undefined))) {
      if (this.#server.exitCode !== null) throw new Error("The registry did not start.");
      await setTimeout(20);
    }
    return this;
  }

  stop(): void {
    this.#server?.kill();
    this.#deadEnd.close();
    rmSync(this.folder, { recursive: true, force: true });
  }

  async run(program: keyof typeof programs, ...args: string[]): Promise<string> {
    const proxy = `http://127.0.0.1:${(this.#deadEnd.address() as AddressInfo).port}`;
    const env = { HOME: this.folder, COSIGN_PASSWORD: "", HTTP_PROXY: proxy, HTTPS_PROXY: proxy };
    return (await promisify(execFile)(programs[program]!, args, { cwd: this.folder, env })).stdout.trim();
  }

  /** Makes `<name>.key`, and returns its public half. */
  async newKey(name: string): Promise<string> {
    await this.run("cosign", "generate-key-pair", "--output-key-prefix", name);
    return readFileSync(join(this.folder, `${name}.pub`), "utf8");
  }

  /** Pushes an image like no other to `repository:tag`, and returns its digest. */
  async push(name: string): Promise<string> {
    const layer = join(this.folder, `${Math.random()}.tar`);
    writeFileSync(`${layer}.txt`, layer);
    await promisify(execFile)("tar", ["-cf", layer, `${layer}.txt`]);
    const pushed = await this.run("crane", "append", "--oci-empty-base", "-f", layer, "-t", this.at(name));
    return pushed.split("@")[1]!;
  }

  /** It asks no transparency log, and fetches no configuration. */
  async sign(name: string, key: string, layout: Layout, ...flags: string[]): Promise<void> {
    const offline = ["--use-signing-config=false", "--tlog-upload=false", "--yes"];
    const format = `--new-bundle-format=${layout === "bundle"}`;
    await this.run("cosign", "sign", "--key", `${key}.key`, ...offline, format, ...flags, this.at(name));
  }

  at(name: string): string {
    return `${this.host}/${name}`;
  }
}
