// @ts-ignore: Node can require an ES module, which TypeScript knows only under `nodenext` and from 5.8 on.
export * from "@pepr/policies";
