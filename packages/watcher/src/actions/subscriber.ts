import { unpackedCopy } from "@pepr/runtime";
import type { Binding, CallbackContext } from "@pepr/sdk";
import {
  bindingLabel,
  bindingLogger,
  operationsOf,
  type BindingRecord,
  type LiveBinding,
  type Logger,
} from "@pepr/sdk/host";
import { withObjectContext } from "../context/object-context.js";
import type { Writer } from "../context/writer.js";
import type { Phase, View } from "../objects/view.js";
import type { Call, Callee } from "../work/calls.js";

type WatchArguments = Parameters<NonNullable<Binding["watchCallback"]>>;

const OPERATIONS: Record<Phase, string> = { ADDED: "CREATE", MODIFIED: "UPDATE", DELETED: "DELETE" };

/** A Watch, Reconcile, Generate or Finalize binding, with the objects that it sees. Each call gets a copy of its own. */
export class Subscriber implements Callee {
  readonly id: string;
  readonly label: string;
  readonly capability: string;
  readonly record: BindingRecord;
  readonly view: View;
  readonly log: Logger;
  returnsAtOnce: boolean | undefined;
  readonly #binding: Binding;
  readonly #writer: Writer;
  readonly #operations: string[];

  constructor({ record, binding, capability }: LiveBinding, view: View, writer: Writer) {
    this.id = record.id;
    this.label = bindingLabel(record);
    this.capability = capability.name;
    this.record = record;
    this.view = view;
    this.#binding = binding;
    this.#writer = writer;
    this.#operations = operationsOf(record.event);
    this.log = bindingLogger(record.alias);
    if (binding.isAsync || binding.generateCallback) this.returnsAtOnce = false;
  }

  listensTo(phase: Phase): boolean {
    return this.#operations.includes(OPERATIONS[phase]);
  }

  invoke({ object, phase, onResult }: Call, base: CallbackContext, log: Logger): unknown {
    const { watchCallback, finalizeCallback, generateCallback } = this.#binding;
    const copy = unpackedCopy(object!);
    return withObjectContext(this.#writer, this.record, object!, base, context => {
      if (finalizeCallback) return finalizeCallback(copy, log, context);
      if (!generateCallback) return watchCallback!(copy, phase as WatchArguments[1], log, context);
      const result = generateCallback(copy as never, log, context);
      return Promise.resolve(result).then(objects => onResult!(objects, base.signal));
    });
  }
}
