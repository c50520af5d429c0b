import { beforeAll, describe } from "vitest";
import { describeWithCluster } from "../../../test/support/cluster.js";
import { finalizeTests } from "./finalize.js";
import { largeKindTests } from "./large-kind.js";
import { leadershipTests } from "./leadership.js";
import { loadTests } from "./load.js";
import { operationsTests } from "./operations.js";
import { operatorTests } from "./operator.js";
import { reconcileTests } from "./reconcile.js";
import { installSystem } from "./scenario.js";
import { scheduleTests } from "./schedule.js";
import { standbyTests } from "./standby.js";
import { watchTests } from "./watch.js";

// These spend their time waiting, so they share one control plane and run side by side.
describeWithCluster("pepr-watcher", cluster => {
  beforeAll(() => installSystem(cluster));
  describe.concurrent("Watch", () => watchTests(cluster));
  describe.concurrent("Reconcile", () => reconcileTests(cluster));
  describe.concurrent("an operator", () => operatorTests(cluster));
  describe.concurrent("Finalize", () => finalizeTests(cluster));
  describe.concurrent("OnSchedule", () => scheduleTests(cluster));
  describe.concurrent("under load", () => loadTests(cluster));
  describe.concurrent("a large kind", () => largeKindTests(cluster));
  describe.concurrent("a standby", () => standbyTests(cluster));
  describe("leadership", () => leadershipTests(cluster));
  describe("the operations guide", () => operationsTests(cluster));
});
