// Five bindings on one kind. It prints a line when each has seen every object.
import { a, Capability } from "pepr";

export const watches = new Capability({ name: "watches", description: "Five views of the same objects" });
let remaining = 5 * Number(process.env.OBJECTS);

for (let binding = 0; binding < 5; binding++) {
  watches
    .When(a.ConfigMap)
    .IsCreatedOrUpdated()
    .WithLabel("bench")
    .Watch(map => {
      if (map.data?.text && --remaining === 0) console.log("ALL SEEN");
    });
}
