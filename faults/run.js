// `npm run faults`: reads the options, and runs faults.test.ts with them.
import { spawnSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { fileURLToPath } from "node:url";
import yargs from "yargs";
import { CHECKS } from "./checks.js";

const names = Object.keys(CHECKS);
const options = yargs(process.argv.slice(2))
  .scriptName("npm run faults --")
  .usage("$0 [options]\n\nRuns a module on a real control plane while things break, and checks what held.")
  .option("minutes", {
    type: "number",
    default: 0.5,
    describe: "How long new rounds of faults begin. There is at least one",
  })
  .option("seed", {
    type: "number",
    default: randomInt(1e6),
    defaultDescription: "random",
    describe: "Chooses the faults and their order",
  })
  .option("break", {
    type: "array",
    choices: [...names, "each"],
    describe: "Break the code that these checks guard, and demand that they fail",
  })
  .check(({ minutes }) => minutes > 0 || "--minutes must be a number above 0.")
  .check(({ seed }) => Number.isInteger(seed) || "--seed must be a whole number.")
  .version(false)
  .strict()
  .parseSync();

const { minutes, seed } = options;
const runs = options.break?.includes("each") ? names.map(name => [name]) : [options.break ?? []];
for (const broken of runs) {
  const { status } = spawnSync("npx", ["vitest", "run", "--config", "faults/vitest.config.ts"], {
    cwd: fileURLToPath(new URL("..", import.meta.url)),
    env: { ...process.env, PEPR_FAULTS: JSON.stringify({ minutes, seed, broken }) },
    stdio: "inherit",
  });
  if (status !== 0) process.exitCode = 1;
}
