import { once } from "node:events";
import { rmSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startControlPlane } from "@pepr/control-plane";
import { connectCluster, type ClusterClient } from "@pepr/runtime";
import type { CompiledModule } from "../build/compile.js";
import { openModuleFolder, settingsOf, type ModuleFolder } from "../build/module-folder.js";
import { checkTypes } from "../build/type-check.js";
import { describeFailure } from "../cli-error.js";
import { withCluster } from "../cluster.js";
import { exitInterrupted, INTERRUPTS, type Interrupt } from "../terminal/interrupt.js";
import { withProgress } from "../terminal/progress.js";
import { confirm } from "../terminal/prompt.js";
import { paint, printableLine } from "../terminal/text.js";
import { SourceWatcher } from "./source-watcher.js";
import { DevResources } from "./dev-resources.js";
import { pinnedKubeconfig } from "./kubeconfig.js";
import { Relay } from "./relay.js";
import { Reloader, type ServeTarget } from "./reloader.js";

export interface DevOptions {
  entryPoint: string;
  local?: boolean;
  context?: string;
  yes?: boolean;
  host: string;
  port: number;
  typeCheck: boolean;
  verbose?: boolean;
}

/** npm and npx pass on a Ctrl-C that the terminal has sent to this process as well. */
const ECHO_MS = 500;
/** How long the clean-up may go without a step forward. A host takes up to 8 s to stop. */
const CLEAN_UP_TIMEOUT_MS = 20_000;

/** Runs the module in the current folder until the user interrupts it. */
export async function runDev(options: DevOptions): Promise<void> {
  const folder = openModuleFolder(options);
  const session = new DevSession(folder, options);
  if (options.local) return session.onOwnControlPlane();
  await withCluster({ context: options.context }, async cluster => {
    await confirm(
      `Run ${session.uuid} against the cluster ${cluster.contextName} (${cluster.server})?`,
      options,
    );
    await session.on(cluster);
  });
}

class DevSession {
  readonly uuid: string;
  readonly #folder: ModuleFolder;
  readonly #options: DevOptions;
  readonly #reloader: Reloader;
  readonly #sources: SourceWatcher;
  readonly #stopping = new AbortController();
  /** Undone from last to first. */
  readonly #cleanUps: (() => unknown)[] = [];
  #scratch: string | undefined;
  #resources: DevResources | undefined;
  #cleanUpTimer: NodeJS.Timeout | undefined;

  constructor(folder: ModuleFolder, options: DevOptions) {
    this.uuid = settingsOf(folder).uuid;
    this.#folder = folder;
    this.#options = options;
    this.#reloader = new Reloader(folder);
    this.#sources = new SourceWatcher(folder.directory);
  }

  onOwnControlPlane(): Promise<void> {
    return this.#run(async () => {
      const { signal } = this.#stopping;
      const plane = await withProgress("Starting a control plane", onProgress =>
        startControlPlane({ onProgress, signal }),
      );
      const cluster = connectCluster({ kubeconfig: plane.kubeconfig })!;
      this.#cleanUps.push(
        () => plane.stop(),
        () => cluster.close(),
      );
      console.log(
        `To use this cluster in another terminal:\n\n  export KUBECONFIG='${plane.kubeconfig.replaceAll("'", "'\\''")}'\n`,
      );
      return { cluster, kubeconfig: plane.kubeconfig };
    });
  }

  on(cluster: ClusterClient): Promise<void> {
    return this.#run(async scratch => ({
      cluster,
      kubeconfig: await pinnedKubeconfig(cluster.contextName, scratch),
    }));
  }

  async #run(
    connect: (scratch: string) => Promise<{ cluster: ClusterClient; kubeconfig: string }>,
  ): Promise<void> {
    const { signal } = this.#stopping;
    this.#stopOnInterrupt();
    // With its terminal closed, the command must still clean up.
    for (const stream of [process.stdout, process.stderr])
      stream.removeAllListeners("error").on("error", () => {});
    try {
      const scratch = (this.#scratch = await mkdtemp(join(tmpdir(), "pepr-dev-")));
      this.#cleanUps.push(
        () => rm(scratch, { recursive: true, force: true }),
        () => this.#sources.close(),
        () => this.#reloader.stop(),
      );
      const edited = this.#sources.next();
      const built = await withProgress("Building the module", () => this.#compile(signal));
      const relay = await Relay.listen(this.#options.host, this.#options.port);
      this.#cleanUps.push(() => relay.close());

      const { cluster, kubeconfig } = await connect(scratch);
      const resources = (this.#resources = new DevResources(cluster, relay, this.uuid));
      await resources.prepare(signal);
      this.#cleanUps.push(
        // A control plane of our own goes with all that is in it.
        () => this.#options.local || resources.crds.leave(),
        () => this.#options.local || resources.removeHoldsAndStores(() => this.#cleanUpTimer?.refresh()),
        () => this.#reloader.stop(),
        () => resources.removeWebhooks(),
      );

      const env = { ...(await relay.hostEnvironment(scratch)), KUBECONFIG: kubeconfig };
      const target = { relay, resources, scratch, env };
      await this.#reloader.serve(built, target, signal);
      announce(`Ready: ${this.uuid} runs at ${relay.url}. Edit it, or press Ctrl-C to stop.`);
      await this.#follow(target, edited);
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      await this.#cleanUp();
    }
  }

  /** The first interrupt starts the clean-up. A second one ends it, and so does a cluster that stays silent. */
  #stopOnInterrupt(): void {
    let isArmed = false;
    const arm = (): void => {
      isArmed = true;
      console.error("Cleaning up. Press Ctrl-C again to exit at once.");
    };
    const interrupt = (signal: Interrupt): void => {
      if (isArmed && signal !== "SIGHUP") this.#abandon(signal);
      if (this.#cleanUpTimer) return;
      this.#stopping.abort();
      this.#cleanUpTimer = setTimeout(() => this.#abandon(signal), CLEAN_UP_TIMEOUT_MS).unref();
      setTimeout(arm, ECHO_MS).unref();
    };
    for (const signal of INTERRUPTS) process.on(signal, interrupt);
  }

  #abandon(signal: Interrupt): never {
    this.#reloader.kill();
    // It holds a key and a kubeconfig.
    if (this.#scratch) rmSync(this.#scratch, { recursive: true, force: true });
    const remains = this.#options.local ? undefined : this.#resources?.describeRemains();
    exitInterrupted(signal, remains ?? "Nothing is left in a cluster.");
  }

  async #compile(signal: AbortSignal): Promise<CompiledModule> {
    const built = await this.#reloader.compile(signal);
    this.#sources.narrowTo(built.inputs);
    return built;
  }

  async #follow(target: ServeTarget, firstEdit: AbortSignal): Promise<void> {
    const { signal: stopping } = this.#stopping;
    let outdated = AbortSignal.any([firstEdit, stopping]);
    this.#checkTypes(outdated);
    while (!stopping.aborted) {
      this.#reloader.warmUp();
      if (!outdated.aborted) await once(outdated, "abort");
      if (stopping.aborted) return;

      outdated = AbortSignal.any([this.#sources.next(), stopping]);
      const startedAt = performance.now();
      try {
        await this.#reloader.serve(await this.#compile(outdated), target, outdated);
        announce(`Reloaded in ${Math.round(performance.now() - startedAt)} ms.`);
        this.#checkTypes(outdated);
      } catch (error) {
        if (!outdated.aborted)
          console.error(`${describeFailure(error, this.#options.verbose)}\nThe last good build still runs.`);
      }
    }
  }

  /** In the background: a type error is worth knowing, but not worth waiting for. */
  #checkTypes(outdated: AbortSignal): void {
    if (!this.#options.typeCheck) return;
    const { directory, entryFile } = this.#folder;
    checkTypes({ directory, entryFile }, outdated).catch((error: unknown) => {
      if (!outdated.aborted) console.error(describeFailure(error));
    });
  }

  async #cleanUp(): Promise<void> {
    this.#stopping.abort();
    for (const step of this.#cleanUps.toReversed()) {
      try {
        this.#cleanUpTimer?.refresh();
        await step();
      } catch (error) {
        console.error(
          `Could not clean up: ${printableLine((error as Error).message)}. The next pepr dev will.`,
        );
        process.exitCode = 1;
      }
    }
  }
}

function announce(text: string): void {
  console.log(paint("green", text));
}
