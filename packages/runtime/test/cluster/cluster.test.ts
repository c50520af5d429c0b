import { describe } from "vitest";
import { describeWithCluster } from "../../../../test/support/cluster.js";
import { clientTests } from "./client.js";
import { credentialTests } from "./credentials.js";
import { informerTests } from "./informer.js";
import { leaseTests } from "./lease.js";

// One control plane serves all four, since starting it costs more than most of these tests.
describeWithCluster("the cluster connection", cluster => {
  describe("credentials", () => credentialTests(cluster));
  describe("requests", () => clientTests(cluster));
  describe("leader election", () => leaseTests(cluster));
  describe("an informer", () => informerTests(cluster));
});
