// The grammar of an image's name. It is in text that JavaScript and RE2 read alike, so that `sdk.image` and the
// CEL that the build compiles it to accept the same names.
const HOST_PART = "[a-zA-Z0-9](?:[a-zA-Z0-9-]*[a-zA-Z0-9])?";
const PATH_PART = "[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*";

/** No pattern is anchored. */
export const IMAGE_GRAMMAR = {
  registry: `(?:${HOST_PART}(?:\\.${HOST_PART})*|\\[[a-fA-F0-9:]+\\])(?::[0-9]+)?`,
  repository: `${PATH_PART}(?:/${PATH_PART})*`,
  tag: "\\w[\\w.-]{0,127}",
  digest: "sha(?:256:[a-f0-9]{64}|384:[a-f0-9]{96}|512:[a-f0-9]{128})",
  /** It would pass for a name on Docker Hub, but a runtime finds any image of the node by it. It is refused. */
  id: "(?:[a-f0-9]{64}|sha256:[a-f0-9]+)",
  maxRepositoryLength: 255,
  /** More than the longest host name, repository, tag and digest together. */
  maxLength: 1000,
} as const;
