// A module on the npm package `pepr`. It reports what its store holds, writes what it is given, and exits.
import { createRequire } from "node:module";

const { Capability, PeprModule } = createRequire(`${process.cwd()}/`)("pepr");

const { uuid, keys, writes } = JSON.parse(process.argv[2]);
const capability = new Capability({ name: "app", description: "Round trip" });
const { Store } = capability;

Store.onReady(async () => {
  const found = Object.fromEntries(keys.map(key => [key, Store.getItem(key)]));
  for (const [key, value] of Object.entries(writes)) Store.setItem(key, value);
  await Store.setItemAndWait("last-writer", "pepr");
  process.send(found, () => process.exit());
});
const packageJson = { description: "", pepr: { uuid, onError: "reject", alwaysIgnore: { namespaces: [] } } };
new PeprModule(packageJson, [capability], { deferStart: true }).start(0);
