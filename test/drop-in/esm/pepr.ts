import { PeprModule } from "pepr";
import cfg from "./package.json" with { type: "json" };
import { widgets } from "./widgets.js";

void (async () => {
  await Promise.resolve();
  new PeprModule(cfg, [widgets]);
})();
