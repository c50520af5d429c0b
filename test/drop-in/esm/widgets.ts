import { V1ObjectMeta } from "@kubernetes/client-node";
import { GenericClass, GenericKind, RegisterKind, WatchEvent } from "kubernetes-fluent-client";
import { WatchPhase } from "kubernetes-fluent-client/dist/fluent/shared-types.js";
import { a, Capability, K8s, kind, Log, sdk } from "pepr";
import { Operation } from "pepr/dist/lib/enums";
import { WatchEventArgs } from "pepr/dist/lib/processors/watch-processor";
import { Logger } from "pino";

export class Widget extends GenericKind {}
RegisterKind(Widget, { group: "example.com", version: "v1", kind: "Widget" });

export const widgets = new Capability({ name: "widgets", description: "" });
const log: Logger = Log.child({ component: "widgets" });

export const onEvent: { [K in WatchEvent]?: (argument: WatchEventArgs<K, GenericClass>) => void } = {
  [WatchEvent.GIVE_UP]: error => log.error(error.message),
};

export async function reconcile(widget: Widget): Promise<void> {
  const metadata = { name: sdk.sanitizeResourceName(widget.metadata!.name!) };
  await K8s(kind.ConfigMap).Apply({ metadata });
  log.info("Applied");
}

widgets.When(Widget).IsCreatedOrUpdated().Reconcile(reconcile);

widgets
  .When(a.ConfigMap)
  .IsCreated()
  .Validate(request => {
    const facts = [
      Operation.CREATE,
      WatchPhase.Added,
      V1ObjectMeta.name,
      process.env.LIMIT,
      new URL(import.meta.url).protocol,
    ];
    return request.Deny(facts.join());
  });
