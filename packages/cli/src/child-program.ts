import { fork, type ChildProcess, type ForkOptions } from "node:child_process";
import { once } from "node:events";

/** As much of a child's output as an error should quote. */
const KEPT_OUTPUT = 4000;

/** One of the CLI's own programs, which loads at once and then answers one message. */
export class ChildProgram<Question extends object, Answer> {
  readonly #child: ChildProcess;
  readonly #answer: Promise<Answer | undefined>;
  #output = "";

  constructor(file: string, options: ForkOptions = {}) {
    const child = (this.#child = fork(file, [], {
      stdio: ["ignore", "pipe", "pipe", "ipc"],
      execArgv: [],
      ...options,
    }));
    for (const stream of [child.stdout, child.stderr]) {
      stream
        ?.setEncoding("utf8")
        .on("data", (text: string) => (this.#output = (this.#output + text).slice(-KEPT_OUTPUT)));
    }
    this.#answer = Promise.race([
      once(child, "message").then(([answer]) => answer as Answer),
      once(child, "close").then(() => undefined),
    ]).catch(() => undefined);
  }

  /** The end of what it has printed. */
  get output(): string {
    return this.#output.trim();
  }

  /** Undefined if the program ended without an answer. */
  async ask(question: Question): Promise<Answer | undefined> {
    // If it has already ended, the answer says so.
    this.#child.send(question, () => {});
    return this.#answer.finally(() => this.end());
  }

  end(): void {
    this.#child.kill("SIGKILL");
  }
}
