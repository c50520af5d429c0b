// Reads a Namespace through `K8s` for each Pod that has the label `call`.
import { a, Capability, K8s, kind } from "pepr";

export const calls = new Capability({ name: "calls", description: "An API call on demand" });

calls
  .When(a.Pod)
  .IsCreated()
  .Validate(async pod => {
    if (pod.HasLabel("call")) await K8s(kind.Namespace).Get("default");
    return pod.Approve();
  });
