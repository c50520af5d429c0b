/** What a run checks. `sabotage` is an edit to the hosts' source under which the check must fail. */
export const CHECKS = {
  admission: {
    claim: "no forbidden object was admitted",
    sabotage: {
      file: "packages/engine/src/validation/validations.ts",
      find: "response.allowed = allowed;",
      replace: "response.allowed = allowed || ++verdicts % 5 === 0;",
      prepend: "let verdicts = 0;",
    },
  },
  approval: {
    claim: "no exception let a write through without an approval of its spec",
    sabotage: {
      file: "packages/sdk/src/registry/exception-objects.ts",
      find: " && approval?.generation === generation",
      replace: "",
    },
  },
  expiry: {
    claim: "no exception let a write through after it had expired",
    sabotage: {
      file: "packages/sdk/src/registry/exceptions.ts",
      find: "(!expires || now < Date.parse(expires))",
      replace: "true",
    },
  },
  store: {
    claim: "no acknowledged write was lost",
    sabotage: {
      file: "packages/store/src/sender.ts",
      find: "await this.#patch(batch);",
      replace: "if (Math.random() > 0.1) await this.#patch(batch);",
    },
  },
  reconcile: {
    claim: "every object was reconciled to its last state",
    sabotage: {
      file: "packages/watcher/src/actions/reconcile.ts",
      find: "if (!this.#subscriber.listensTo(phase)) return;",
      replace: "if (!this.#subscriber.listensTo(phase) || Math.random() < 0.2) return;",
    },
  },
  finalize: {
    claim: "every finalizer ran, and was then removed",
    sabotage: {
      file: "packages/watcher/src/actions/finalize.ts",
      find: "if (cleanup.succeeded.has(subscriber))",
      replace: "if (cleanup.succeeded.has(subscriber) || Math.random() < 0.2)",
    },
  },
  holders: {
    claim: "no object went before both modules had finalized it",
    sabotage: {
      file: "packages/runtime/src/finalizers/holder.ts",
      find: "const holders = this.#othersOf(object);",
      replace: "const holders = [];",
    },
  },
  generate: {
    claim: "generated objects converged, with no orphan",
    sabotage: {
      file: "packages/watcher/src/generate/generator.ts",
      find: "if (surplus.length === 0) return;",
      replace: "if (surplus.length === 0 || pass.unmatched.length > 0) return;",
    },
  },
  foreign: {
    claim: "no object that the module did not make was changed or removed",
    sabotage: {
      file: "packages/watcher/src/generate/mark.ts",
      find: " && mark.object === id ? mark : undefined",
      replace: " ? { ...mark, object: id } : undefined",
    },
  },
  conversion: {
    claim: "no object lost a field through conversion",
    sabotage: {
      file: "packages/sdk/src/custom/converter.ts",
      find: "{ ...object.metadata, ...(result.metadata as object) }",
      replace: "{ ...object.metadata }",
    },
  },
  restore: {
    claim: "caches, stores and the reconciler followed a restore of etcd within 60 s",
    sabotage: {
      file: "packages/runtime/src/cluster/watch-machine.ts",
      find: "if (provenAt === undefined && now >= progress.checkedAt + CHECK_SPACING_MS)",
      replace: "if (false)",
    },
  },
  clock: {
    claim: "wrong clocks stopped neither the certificate nor the schedule",
    sabotage: {
      file: "packages/runtime/src/cluster/clock.ts",
      find: "if (Number.isNaN(stamped)) return;",
      replace: "return;",
    },
  },
  log: {
    claim: "a blocked log took bounded memory, and stopped no review",
    sabotage: {
      file: "packages/runtime/src/host/output-limit.ts",
      find: "isDropping = backlogBytes > (isDropping ? 0 : MAX_BACKLOG_BYTES);",
      replace: "",
    },
  },
  connections: {
    claim: "idle connections were bounded, and stopped no probe or review",
    sabotage: {
      file: "packages/runtime/src/serving/connections.ts",
      find: "if (this.#unknown.size > MAX_UNKNOWN) this.#evictOldest();",
      replace: "",
    },
  },
  crashes: {
    claim: "no process crashed or had an uncaught error",
    sabotage: {
      file: "packages/runtime/src/cluster/watch-loop.ts",
      find: 'if (report.type !== "failed") continue;',
      replace: 'if (report.type !== "failed") continue; void Promise.reject(report.error);',
    },
  },
  memory: {
    claim: "memory stayed flat",
    sabotage: {
      file: "packages/admission-server/src/observers/metrics.ts",
      find: "durations.observeMs(milliseconds);\n      metrics",
      replace: "kept.push(Array(32_000).fill(decision));\n      metrics",
      prepend: "const kept = [];",
    },
  },
  sockets: {
    claim: "the number of sockets stayed flat",
    sabotage: {
      file: "packages/sdk/src/connection/pool.ts",
      find: "agent: this.#agentFor(access.certificates, peer),",
      replace: "agent: this.#newAgent(access.certificates, peer),",
    },
  },
  series: {
    claim: "the number of metric series stayed flat",
    sabotage: {
      file: "packages/admission-server/src/observers/metrics.ts",
      find: "(response.allowed ? allowed : denied).value++;",
      replace: "requests({ action, uid: decision.request.uid }).value++;",
    },
  },
};
