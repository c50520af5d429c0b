// `npm run docs:api` writes docs/api.md from the SDK's tooltips.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const fromRoot = path => fileURLToPath(new URL(`../${path}`, import.meta.url));
const SOURCE = fromRoot("packages/sdk/src");

export const REFERENCE_FILE = fromRoot("docs/api.md");

const isOurs = declaration => declaration.getSourceFile().fileName.startsWith(SOURCE);

/** Each export of the SDK, with its tooltip and its own members. */
export function readApi() {
  const entry = `${SOURCE}/index.ts`;
  const options = { strict: true, module: ts.ModuleKind.NodeNext, target: ts.ScriptTarget.ES2023, types: [] };
  const program = ts.createProgram([entry], options);
  const checker = program.getTypeChecker();
  const resolve = symbol => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);

  const membersOf = symbol => {
    if (symbol.flags & ts.SymbolFlags.Module) return checker.getExportsOfModule(symbol).map(resolve);
    const isType =
      symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface | ts.SymbolFlags.TypeAlias);
    const type = isType ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol);
    return type.getProperties().filter(({ name }) => !name.startsWith("#") && !name.startsWith("__#"));
  };

  // An inherited member is shown once, under the first export that has it.
  const shown = new Set();
  const describeMember = symbol => {
    const [declaration] = symbol.declarations ?? [];
    if (!declaration || !isOurs(declaration) || shown.has(declaration)) return [];
    if (ts.getJSDocTags(declaration).some(tag => tag.tagName.text === "internal")) return [];
    shown.add(declaration);
    const type = checker.getTypeOfSymbolAtLocation(symbol, declaration);
    const isOptional = Boolean(symbol.flags & ts.SymbolFlags.Optional);
    return {
      name: symbol.name + (isOptional ? "?" : ""),
      signature: signatureOf(declaration, type, checker),
      isMethod: !isOptional && !ts.isEnumMember(declaration) && type.getCallSignatures().length > 0,
      ...tooltipOf(declaration),
    };
  };

  return checker
    .getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)))
    .map(exported => {
      const symbol = resolve(exported);
      const [declaration] = symbol.declarations;
      const statement = ts.findAncestor(exported.declarations[0], ts.isExportDeclaration);
      const isDeclaredHere = isOurs(declaration) && !ts.isSourceFile(declaration);
      const isAlias = isDeclaredHere && ts.isTypeAliasDeclaration(declaration);
      return {
        name: exported.name,
        isType: !(symbol.flags & ts.SymbolFlags.Value),
        definition: isAlias ? declaration.getText().replace(/^export /, "") : undefined,
        ...tooltipOf(isDeclaredHere ? declaration : statement),
        members: isOurs(declaration) && !isAlias ? membersOf(symbol).flatMap(describeMember) : [],
      };
    });
}

function tooltipOf(node) {
  const comment = ts.getJSDocCommentsAndTags(node).findLast(ts.isJSDoc);
  const examples = comment?.tags?.filter(tag => tag.tagName.text === "example") ?? [];
  return {
    summary: ts.getTextOfJSDocComment(comment?.comment)?.replace(/\s*\n\s*/g, " ") ?? "",
    example: examples.map(tag => ts.getTextOfJSDocComment(tag.comment)).join("\n"),
  };
}

/** As the source spells it, where it does: the checker would expand aliases. */
function signatureOf(declaration, type, checker) {
  if (ts.isEnumMember(declaration)) return declaration.initializer.getText();
  const callable = [declaration, declaration.initializer].find(node => node && ts.isFunctionLike(node));
  const parameterOf = ({ dotDotDotToken, name, questionToken, initializer, type }) =>
    `${dotDotDotToken ? "..." : ""}${name.getText()}${questionToken || initializer ? "?" : ""}${type ? `: ${type.getText()}` : ""}`;
  const text = callable?.type
    ? `(${callable.parameters.map(parameterOf).join(", ")}) => ${callable.type.getText()}`
    : (declaration.type?.getText() ?? checker.typeToString(type));
  return text.replace(/\s+/g, " ").replace(/([({]) (?=\w)|,? (\))/g, "$1$2");
}

export function renderApi(api) {
  const code = text => (text ? ["```ts\n" + text + "\n```"] : []);
  const field = ({ name, signature, summary }) => `- \`${name}: ${signature}\`${summary && ` ${summary}`}`;
  const section = ({ name, summary, definition, example, members }) => {
    const fields = members.filter(member => !member.example);
    return [
      `### ${name}`,
      summary,
      ...(definition ? [`\`${definition.replace(/\s+/g, " ")}\``] : []),
      ...code(example),
      ...(fields.length > 0 ? [fields.map(field).join("\n")] : []),
      ...members
        .filter(member => member.example)
        .flatMap(member => [
          `#### ${name}.${member.name}`,
          `\`${member.signature}\``,
          member.summary,
          ...code(member.example),
        ]),
    ];
  };
  const group = (title, entries) => [
    `## ${title}`,
    entries.map(({ name }) => `[${name}](#${name.toLowerCase()})`).join(" · "),
    ...entries.flatMap(section),
  ];
  const blocks = [
    "# API reference",
    "What `pepr` and `@pepr/sdk` export. A member that several types share is listed once, under the first. `npm run docs:api` generates this page from the tooltips in the source; [the SDK guide](sdk.md) explains how the parts fit.",
    ...group(
      "Values",
      api.filter(({ isType }) => !isType),
    ),
    ...group(
      "Types",
      api.filter(({ isType }) => isType),
    ),
  ];
  return `${blocks.join("\n\n")}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(REFERENCE_FILE, renderApi(readApi()));
