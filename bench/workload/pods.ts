// One Reconcile of every Pod. Its calls wait until the file GATE exists, so that the whole first list queues up, as
// it does behind a callback that is slower than the list. It prints a line when it has seen each Pod whole.
import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { a, Capability } from "pepr";

export const pods = new Capability({ name: "pods", description: "Every Pod of a large cluster" });
let remaining = Number(process.env.OBJECTS);
let isOpen = false;

pods
  .When(a.Pod)
  .IsCreatedOrUpdated()
  .Reconcile(
    async ({ metadata, spec, status }) => {
      while (!(isOpen ||= existsSync(process.env.GATE!))) await setTimeout(200);
      const isWhole = metadata?.managedFields && spec?.nodeName && status?.containerStatuses?.[0]?.containerID;
      if (!isWhole) process.exit(1);
      if (--remaining === 0) console.log("ALL SEEN");
    },
    { concurrency: 32 },
  );
