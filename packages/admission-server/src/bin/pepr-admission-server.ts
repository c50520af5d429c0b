#!/usr/bin/env node
import { directoryArgument, runHost } from "@pepr/runtime";
import { startAdmission } from "../index.js";

void runHost({
  role: "admission",
  directory: directoryArgument("pepr-admission-server"),
  start: startAdmission,
});
