// `npm run docs:rules` writes docs/rules.md from the library's tooltips and samples.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const fromRoot = path => fileURLToPath(new URL(`../${path}`, import.meta.url));
const SAMPLES = "packages/policies/samples";

export const RULES_FILE = fromRoot("docs/rules.md");

const oneLine = text => text.replace(/\s+/g, " ").trim();

/** Each rule with its tooltip and its own options, and the options that all share. A rule's file is named by its alias. */
export function readRules() {
  const entry = fromRoot("packages/policies/src/index.ts");
  const options = { module: ts.ModuleKind.NodeNext, noLib: true, types: [] };
  const files = ts.sys.readDirectory(fromRoot("packages/policies/src"), [".ts"]);
  const program = ts.createProgram(files, { ...options, noResolve: true });
  const checker = program.getTypeChecker();
  const exported = checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)))
    .map(symbol => checker.getAliasedSymbol(symbol));

  const summaryOf = symbol => oneLine(ts.displayPartsToString(symbol.getDocumentationComment(checker)));
  const optionsOf = type =>
    type.getProperties().map(symbol => ({
      name: symbol.name,
      isRequired: !(symbol.flags & ts.SymbolFlags.Optional),
      type: oneLine(symbol.valueDeclaration.type.getText()),
      summary: summaryOf(symbol),
    }));
  const common = optionsOf(
    checker.getDeclaredTypeOfSymbol(exported.find(({ name }) => name === "RuleOptions")),
  );
  const rules = exported
    .filter(({ flags }) => flags & ts.SymbolFlags.Function)
    .map(symbol => {
      const { parameters, parent: file } = symbol.valueDeclaration;
      const alias = basename(file.fileName, ".ts");
      const example = symbol.getJsDocTags().find(({ name }) => name === "example");
      return {
        name: symbol.name,
        alias,
        summary: summaryOf(symbol),
        example: ts.displayPartsToString(example.text),
        options: optionsOf(checker.getTypeFromTypeNode(parameters[0].type)).filter(
          ({ name }) => !common.some(shared => shared.name === name),
        ),
        samples: samplesOf(alias),
      };
    });
  return { common, rules };
}

/**
 * Each document begins with `# Allowed`, or with `# Denied:` and the message that the rule's example gives. For a rule
 * that makes objects, a Namespace begins with `# Gets:` and their names.
 */
function samplesOf(alias) {
  const file = fromRoot(`${SAMPLES}/${alias}.yaml`);
  if (!existsSync(file)) return [];
  return readFileSync(file, "utf8")
    .split(/^---\r?\n/m)
    .map(yaml => ({ yaml, denial: /^# Denied: (.*)/.exec(yaml)?.[1] }));
}

export function renderRules({ common, rules }) {
  const list = options =>
    options
      .map(
        ({ name, isRequired, type, summary }) => `- \`${name}${isRequired ? "" : "?"}: ${type}\` ${summary}`,
      )
      .join("\n");
  const section = ({ name, alias, summary, example, options, samples }) => {
    const denial = samples.find(sample => sample.denial)?.denial;
    return [
      `## ${name}`,
      summary,
      "```ts\n" + `import { ${name} } from "pepr/policies";\n\n${example}\n` + "```",
      list(options),
      name !== "podSecurity" && `Its alias is \`${alias}\`.`,
      denial && `One of [its samples](../${SAMPLES}/${alias}.yaml) is denied with \`${denial}\`.`,
      !denial &&
        samples.length > 0 &&
        `[Its samples](../${SAMPLES}/${alias}.yaml) show what a namespace gets.`,
    ];
  };
  const blocks = [
    "# Rules of the library",
    "What `pepr/policies` and `@pepr/policies` export. `npm run docs:rules` generates this page from the tooltips in the source. [The policy library](library.md) says how to use the rules.",
    rules.map(({ name }) => `[${name}](#${name.toLowerCase()})`).join(" · "),
    "## Common options",
    list(common),
    ...rules.flatMap(section),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(RULES_FILE, renderRules(readRules()));
