// A bound on the build's time. It counts steps and not seconds, so that every build of a module is the same.

/** Thrown when a job passes its budget of steps, or makes too large an expression. */
export class TooLarge extends Error {}

/** Each million steps takes about a second. */
const MAX_FOR_A_JOB = 600_000;
const MAX_FOR_A_MODULE = 10_000_000;

let leftForModule = MAX_FOR_A_MODULE;
let leftForJob = Infinity;

export function resetModuleBudget(): void {
  leftForModule = MAX_FOR_A_MODULE;
}

export function spendStep(): void {
  if (--leftForJob < 0) throw new TooLarge();
}

/** The result of a job, or undefined if it is too large. */
export function ifNotTooLarge<T>(job: () => T): T | undefined {
  const granted = (leftForJob = Math.min(MAX_FOR_A_JOB, leftForModule));
  try {
    return job();
  } catch (error) {
    // A long chain of choices can also overflow the stack.
    if (error instanceof TooLarge || (error instanceof RangeError && /call stack/.test(error.message)))
      return undefined;
    throw error;
  } finally {
    leftForModule -= granted - Math.max(leftForJob, 0);
    leftForJob = Infinity;
  }
}
