import { join } from "node:path";
import { compileRules } from "@pepr/cel";
import { bundleOf, evaluateBundle } from "@pepr/runtime";
import { describeCapabilities } from "@pepr/sdk/host";
import { REPOSITORY } from "../../../test/support/cli.js";
import { moduleFolder, type ModuleOptions } from "../../../test/support/module.js";
import { bundleModule } from "../../cli/src/build/bundler.js";
import { openModuleFolder, settingsOf } from "../../cli/src/build/module-folder.js";

/** Bundles a module as the build does, runs it in this process, and compiles it. */
export async function compiled(source: string, options?: ModuleOptions) {
  const folder = openModuleFolder({ directory: moduleFolder(source, options) });
  const { code, map } = await bundleModule(folder);
  const bundle = bundleOf("/module/bundle.js", code, map);
  const definition = await evaluateBundle(bundle, { timeoutMs: 10_000, locateBindings: true });
  const { bindings } = describeCapabilities(definition.capabilities);
  const settings = settingsOf(folder);
  const compile = (some = bindings) =>
    compileRules({
      code,
      bindings: some,
      hooks: definition.options,
      locate: (line, column) =>
        bundle.sources.rewrite(`${bundle.file}:${line}:${column}`).replace(/:\d+$/, ""),
      policiesFor: settings,
    });
  return { ...compile(), bindings, settings, compile };
}

/** A validation that denies when `test` holds. `r` is the request, and `o` its object. */
export function denying(test: string, message = '"no"'): string {
  return `const o = r.Raw; return (${test}) ? r.Deny(${message}) : r.Approve();`;
}

/** A module's body with a validation for each of `bodies`, aliased `r0`, `r1` and so on. */
export function rulesOn(kind: "Pod" | "Widget", bodies: string[], before = ""): string {
  const model =
    kind === "Pod" ? "a.Pod" : 'a.GenericKind, { group: "example.com", version: "v1", kind: "Widget" }';
  const rules = bodies.map(
    (body, at) => `When(${model}).IsCreatedOrUpdated().Alias("r${at}").Validate(r => { ${body} });`,
  );
  return [before, ...rules].join("\n");
}

/** A module with one level of the Pod Security Standards. */
export const POD_SECURITY = (
  level: string,
) => `import { PeprModule } from "pepr"; import p from "./package.json";
  import { podSecurity } from ${JSON.stringify(join(REPOSITORY, "examples/pod-security/src/index.ts"))};
  new PeprModule(p, [podSecurity({ level: "${level}" })]);`;
