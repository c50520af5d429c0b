import type { ClusterObject } from "@pepr/runtime";
import type { Binding } from "@pepr/sdk";
import {
  bindingLabel,
  bindingLogger,
  cloneJson,
  operationsOf,
  type BindingRecord,
  type LiveBinding,
  type Logger,
} from "@pepr/sdk/host";
import type { Phase, View } from "../objects/view.js";
import type { Call, Callee } from "../work/calls.js";

type WatchArguments = Parameters<NonNullable<Binding["watchCallback"]>>;

const OPERATIONS: Record<Phase, string> = { ADDED: "CREATE", MODIFIED: "UPDATE", DELETED: "DELETE" };

/** A Watch, Reconcile or Finalize binding, with the objects that it sees. Each call gets a copy of its own. */
export class Subscriber implements Callee {
  readonly id: string;
  readonly label: string;
  readonly record: BindingRecord;
  readonly view: View;
  readonly #binding: Binding;
  readonly #operations: string[];
  readonly #log: Logger;

  constructor({ record, binding }: LiveBinding, view: View) {
    this.id = record.id;
    this.label = bindingLabel(record);
    this.record = record;
    this.view = view;
    this.#binding = binding;
    this.#operations = operationsOf(record.event);
    this.#log = bindingLogger(record.alias);
  }

  listensTo(phase: Phase): boolean {
    return this.#operations.includes(OPERATIONS[phase]);
  }

  watchCall(object: ClusterObject, phase: Phase, attempt: number): Call {
    const invoke: Call["invoke"] = context =>
      this.#binding.watchCallback!(cloneJson(object), phase as WatchArguments[1], this.#log, context);
    return { callee: this, object, attempt, invoke };
  }

  finalizeCall(object: ClusterObject, attempt: number): Call {
    const invoke: Call["invoke"] = context =>
      this.#binding.finalizeCallback!(cloneJson(object), this.#log, context);
    return { callee: this, object, attempt, invoke };
  }
}
