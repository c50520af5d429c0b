import type { Compilation, CompileOptions } from "@pepr/cel";
import type { CapabilityRecord } from "@pepr/sdk/host";
import { ChildProgram } from "../child-program.js";
import { CliError } from "../cli-error.js";
import { programs } from "../installation.js";
import { problemsError } from "./problems.js";

export interface DescribeJob {
  /** The bundle's path, which need not exist yet. */
  file: string;
  code: string;
  map: string;
  env: Record<string, string>;
  /** Values to check against each capability's `Params`. */
  params?: Record<string, unknown>;
  /** Also compile the validations to CEL, which needs their live callbacks. */
  compile?: Pick<CompileOptions, "policiesFor">;
  timeoutMs: number;
}

export interface Description {
  capabilities: CapabilityRecord[];
  compilation?: Compilation;
  compilerFailure?: string;
}

export type DescribeAnswer =
  Description | { badParams: string[] } | { failure: { message: string; stack?: string } };

/** The child reports an overrun itself, unless the module never yields. This much later it is killed. */
const KILL_MARGIN_MS = 5000;

/** Runs one bundle in build mode. Make it early: its process loads while the bundler works. */
export class Describer {
  readonly #program: ChildProgram<DescribeJob, DescribeAnswer>;

  constructor(directory: string, env?: NodeJS.ProcessEnv) {
    this.#program = new ChildProgram(programs.describeModule, { cwd: directory, env });
  }

  async describe(job: Omit<DescribeJob, "timeoutMs">): Promise<Description> {
    const seconds = Number(process.env.PEPR_LOAD_TIMEOUT_SECONDS) || 30;
    let hung = false;
    const timer = setTimeout(
      () => {
        hung = true;
        this.end();
      },
      seconds * 1000 + KILL_MARGIN_MS,
    );
    const answer = await this.#program.ask({ ...job, timeoutMs: seconds * 1000 });
    clearTimeout(timer);
    if (answer && "capabilities" in answer) return answer;
    if (answer && "badParams" in answer)
      throw problemsError("The values have", "bad parameter", answer.badParams);

    const { output } = this.#program;
    const fix = (advice: string): string => (output ? `${advice} It printed:\n${output}` : advice);
    if (hung)
      throw new CliError(
        `The module was still loading after ${seconds} s.`,
        fix("Look for a loop that never ends."),
      );
    if (!answer)
      throw new CliError(
        "The module ended its process while loading.",
        fix("Remove the call to process.exit."),
      );
    const advice =
      'The build runs the module once. Keep work that needs a cluster behind process.env.PEPR_MODE !== "build".';
    throw new CliError(answer.failure.message, fix(advice), {
      cause: Object.assign(new Error(), answer.failure),
    });
  }

  end(): void {
    this.#program.end();
  }
}
