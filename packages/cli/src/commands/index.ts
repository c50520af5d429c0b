import type { Command } from "../command.js";
import { audit } from "./audit.js";
import { build } from "./build.js";
import { compile } from "./compile.js";
import { crd } from "./crd.js";
import { dev } from "./dev.js";
import { deploy } from "./deploy.js";
import { destroy } from "./destroy.js";
import { exception } from "./exception.js";
import { format } from "./format.js";
import { image } from "./image.js";
import { init } from "./init.js";
import { kfc } from "./kfc.js";
import { migrate } from "./migrate.js";
import { monitor } from "./monitor.js";
import { status } from "./status.js";
import { test } from "./test.js";
import { update } from "./update.js";
import { uuid } from "./uuid.js";

/** In the order that `pepr --help` lists them. */
// prettier-ignore
export const commands: Command[] = [
  init,
  dev,
  build,
  compile,
  test,
  audit,
  exception,
  image,
  deploy,
  status,
  destroy,
  format,
  crd,
  monitor,
  uuid,
  update,
  migrate,
  kfc,
];
