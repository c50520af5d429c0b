import { BaseSequencer, type TestSpecification } from "vitest/node";

/** Each takes minutes, so a late start would leave it running alone at the end. */
const LONGEST = /\/test\/(install|package-managers)\.test\.ts$/;

/** Vitest starts with the longest files of its last run, but on a fresh clone with the largest. */
export class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isLong = ({ moduleId }: TestSpecification): number => Number(LONGEST.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isLong(b) - isLong(a));
  }
}
