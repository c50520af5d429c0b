/** The start of any flag that takes a string. */
export const stringFlag = { type: "string", requiresArg: true } as const;

/** For a command that asks before it acts. Pass the value to `confirm`. */
export const yesFlag = {
  yes: { alias: "y", type: "boolean", describe: "Do not ask for confirmation" },
} as const;

/** For a command that touches a cluster. */
export const contextFlag = {
  context: {
    ...stringFlag,
    describe: "The kubeconfig context to use, if not the current one",
  },
} as const;

/** For a command that lists things. */
export const outputFormatFlag = {
  output: {
    alias: "o",
    choices: ["text", "json"],
    default: "text",
    requiresArg: true,
    describe: "The format to print",
  },
} as const;

/** For a command that builds the module in the current folder. */
export const entryPointFlag = {
  "entry-point": {
    alias: "e",
    type: "string",
    default: "pepr.ts",
    requiresArg: true,
    describe: "The module's entry file",
  },
} as const;

/** For a command that says which images the pods run. */
export const imageFlags = {
  "image-prefix": {
    ...stringFlag,
    defaultDescription: "localhost",
    describe: "Where pepr image --push put the images",
  },
  "module-in-image": {
    type: "boolean",
    describe: "The images hold the module: see pepr image --with-module",
  },
} as const;

/** For a command that makes a module's objects. */
export const valuesFlag = {
  values: {
    type: "string",
    array: true,
    nargs: 1,
    describe: "A Helm values file. Repeat it for several: a later one wins",
  },
} as const;

/** The flags whose value can be `-`, for standard input. */
export const STDIN_FLAGS = ["--cached", "--old"];
