import { a, Capability, sdk } from "pepr";

export const hello = new Capability({
  name: "hello",
  description: "Safe defaults for the Pods of one namespace.",
  namespaces: ["pepr-demo"],
});

const { When, Store } = hello;

// Mutate edits an object before it is stored.
When(a.Pod)
  .IsCreated()
  .Mutate(pod => {
    pod.SetLabel("hello", "pepr");
    pod.Merge({ spec: { securityContext: { runAsNonRoot: true } } });
  });

// Validate denies an object...
When(a.Pod)
  .IsCreatedOrUpdated()
  .Alias("no-privileged")
  .Validate(pod => {
    const privileged = sdk.containers(pod).find(container => container.securityContext?.privileged);
    return privileged ? pod.Deny(`Container ${privileged.name} must not be privileged`) : pod.Approve();
  });

// ...or approves it, with any warnings for its sender.
When(a.Pod)
  .IsCreatedOrUpdated()
  .Alias("pinned-images")
  .Validate(pod => {
    const floating = sdk.containers(pod).filter(({ image }) => image?.endsWith(":latest"));
    return pod.Approve(floating.map(({ image }) => `${image} can change under you; pin a version`));
  });

// Watch runs after an object is stored. The store outlives a restart, and every replica sees it.
When(a.Pod)
  .IsCreated()
  .Watch(({ metadata, spec }) => Store.setItem(`image/${metadata?.name}`, spec?.containers[0]?.image ?? ""));
