import { a, Capability, defineKind, K8s, Log, PeprModule } from "pepr";
import packageJson from "./package.json";

// Each callback leaves a trace in the cluster, from which the run can tell that it did its work.
const capability = new Capability({ name: "faults", description: "Uses every part", namespaces: ["faults"] });
const { When, Cache, OnSchedule, Store } = capability;
const configMaps = Cache(a.ConfigMap);

When(a.ConfigMap)
  .IsCreatedOrUpdated()
  .Validate(request => (request.Raw.data?.forbidden ? request.Deny("forbidden by rule") : request.Approve()));

When(a.ConfigMap)
  .IsCreated()
  .WithLabel("guarded")
  .Alias("guarded")
  .Validate(request => request.Deny("it needs an exception"));

When(a.ConfigMap)
  .IsCreated()
  .WithLabel("tracked")
  .Mutate(async request => {
    const id = Math.random();
    const [counter] = await Promise.all([
      Store.update("tickets", last => drawTicket(last, id)),
      Store.setItemAndWait(`object/${request.Raw.metadata!.name}`, "admitted"),
    ]);
    request.SetAnnotation("ticket", String(JSON.parse(counter!).count));
  });

When(a.ConfigMap)
  .IsCreatedOrUpdated()
  .WithLabel("tracked")
  .Reconcile(async ({ metadata, data }) => {
    if (!metadata!.deletionTimestamp) await leaveTrace(`reconciled-${metadata!.name}`, data!.revision!);
  })
  .Finalize(async ({ metadata }) => {
    await Store.removeItemAndWait(`object/${metadata!.name}`);
    await leaveTrace(`finalized-${metadata!.name}`, "yes");
  });

When(a.ConfigMap)
  .IsCreatedOrUpdated()
  .WithName("witness")
  .Reconcile(async ({ data }) => {
    await Store.setItemAndWait("witness", data!.revision!);
    await leaveTrace("reconciled-witness", data!.revision!);
  });

// The run asks each admission pod what it believes.
Object.assign(globalThis, {
  readWitness: () => ({
    cached: configMaps.get("witness", "faults")?.data?.revision,
    stored: Store.getItem("witness"),
  }),
});

When(a.ConfigMap)
  .IsCreated()
  .WithName("noisy")
  .Validate(request => {
    for (let line = 0; line < 100; line++) Log.info({ text: "x".repeat(20_000) }, "Noise");
    return request.Approve();
  });

OnSchedule({ name: "tick", cron: "*/2 * * * * *", run: () => leaveTrace("scheduled", `${Math.random()}`) });

// The host loads the client's code at the first call, which would later look like a leak.
Store.onReady(() => void leaveTrace("started", "yes").catch(() => {}));

/** The counter remembers its last updates, so that one applied twice shows. */
function drawTicket(counter: string | null, id: number): string {
  const { count = 0, repeats = 0, recent = [] } = JSON.parse(counter ?? "{}");
  const isRepeat = recent.includes(id);
  return JSON.stringify({
    count: count + 1,
    repeats: repeats + Number(isRepeat),
    recent: [id, ...recent.slice(0, 99)],
  });
}

async function leaveTrace(name: string, trace: string): Promise<void> {
  await K8s(a.Secret).Apply({ metadata: { name, namespace: "faults", annotations: { trace } } });
}

const kits = new Capability({ name: "kits", description: "Generates and converts", namespaces: ["kits"] });
const group = "faults.example.com";
const Kit = defineKind<{ parts: string[]; note?: string }>({ group, version: "v1", kind: "Kit" });
const OldKit = defineKind<{ list: string }>({ group, version: "v1beta1", kind: "Kit" });

kits
  .When(Kit)
  .IsCreatedOrUpdated()
  .WithLabel("wanted")
  .Generate([a.Secret], ({ metadata, spec }) =>
    spec.parts.map(part => ({
      metadata: { name: `${metadata!.name}-${part}`, namespace: "parts" },
      stringData: { part },
    })),
  );

// The old version has no field for the note, so an annotation carries it.
kits.Convert(OldKit, Kit, {
  down: ({ metadata, spec }) => ({
    metadata: { ...metadata, annotations: { note: spec.note! } },
    spec: { list: spec.parts.join() },
  }),
  up: ({ metadata, spec }) => ({
    metadata: { ...metadata, annotations: {} },
    spec: { parts: spec.list.split(","), note: metadata!.annotations?.note },
  }),
});

new PeprModule(packageJson, [capability, kits]);
