#!/usr/bin/env node
import { directoryArgument, runHost } from "@pepr/runtime";
import { attachStores } from "@pepr/store";
import { startAdmission } from "../index.js";

void runHost({
  role: "admission",
  directory: directoryArgument("pepr-admission-server"),
  prepare: attachStores,
  start: startAdmission,
});
