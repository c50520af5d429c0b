// A validation that computes for 2 ms, so that one core can send five times what the server can take.
import { a, Capability } from "pepr";

export const slow = new Capability({ name: "slow", description: "An expensive rule" });

slow
  .When(a.Pod)
  .IsCreated()
  .Validate(pod => {
    for (const end = performance.now() + 2; performance.now() < end; );
    return pod.Approve();
  });
