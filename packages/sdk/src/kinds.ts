// `@pepr/sdk/kinds`: the fields of the built-in kinds. It is an entry of its own, so that no host loads the table.
export * from "./kinds/builtin-kinds.js";
