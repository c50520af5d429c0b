// Writes to the store as each reviewed ConfigMap says, and prints each new value of `probe` that it sees.
import { a, Capability } from "pepr";

export const writes = new Capability({ name: "writes", description: "Store writes on demand" });
const { When, Store } = writes;

When(a.ConfigMap)
  .IsCreated()
  .Validate(async request => {
    const { value, wait, fill = "0" } = request.Raw.data!;
    for (let key = 0; key < Number(fill); key++) Store.setItem(`key-${key}`, "x".repeat(64));
    if (wait) await Store.setItemAndWait("probe", value);
    else Store.setItem("probe", value);
    return request.Approve();
  });

Store.subscribe(data => console.log(`SEEN ${data["v2-probe"]}.`));
