// Adds one to a shared counter until it has been acknowledged often enough, and reports each outcome.
import { connectCluster, Informers } from "@pepr/runtime";
import { Stores } from "@pepr/store";

const [name, increments] = process.argv.slice(2);
const ignore = () => {};
const log = { debug: ignore, info: ignore, warn: ignore, error: ignore };
const cluster = connectCluster()!;
const informers = new Informers(cluster, { log, maxRetryDelayMs: 500 });
const options = { name, namespace: "pepr-system", capabilities: ["app"], cluster, informers, log };
const store = new Stores(options).open("app");

async function count() {
  for (let attempt = 0, acknowledged = 0; acknowledged < Number(increments); attempt++) {
    // The counter is the list of its increments, so that a missing or doubled one can be named.
    const id = `${process.pid}.${attempt}`;
    const outcome = await store
      .update("counter", ids => (ids ? `${ids} ${id}` : id))
      .then(
        ids => (ids.split(" ").at(-1) === id ? "stored" : "wrong result"),
        error => error.outcome,
      );
    if (outcome === "stored") acknowledged++;
    process.send({ id, outcome });
  }
  process.send("done");
}
process.on("disconnect", () => process.exit());
void count();
