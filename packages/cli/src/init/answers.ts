import { randomUUID } from "node:crypto";
import { CliError } from "../cli-error.js";
import { ask } from "../terminal/prompt.js";
import { warn } from "../terminal/progress.js";
import type { ModuleAnswers } from "./templates.js";

interface Question {
  flag: string;
  prompt: string;
  expected: string;
  pattern: RegExp;
  fallback?: () => string;
}

const QUESTIONS: Record<keyof ModuleAnswers, Question> = {
  name: {
    flag: "name",
    prompt: "Name of the module",
    expected: "a name with a Latin letter or a digit in it",
    pattern: /[a-z0-9]/i,
  },
  description: {
    flag: "description",
    prompt: "Description",
    expected: "text",
    pattern: /^/,
    fallback: () => "",
  },
  onError: {
    flag: "error-behavior",
    prompt: "When a callback fails: reject, audit or ignore",
    expected: "reject, audit or ignore",
    pattern: /^(reject|audit|ignore)$/,
    fallback: () => "reject",
  },
  uuid: {
    flag: "uuid",
    prompt: "Its uuid, which names its objects in a cluster",
    expected: "at most 36 lower-case letters, digits and inner hyphens",
    pattern: /^[a-z0-9]([a-z0-9-]{0,34}[a-z0-9])?$/,
    fallback: randomUUID,
  },
};

/** Checks the answers that flags gave. The others are asked for, or take their defaults. */
export async function completeAnswers(given: Partial<ModuleAnswers>, yes = false): Promise<ModuleAnswers> {
  const questions = Object.entries(QUESTIONS) as [keyof ModuleAnswers, Question][];
  for (const [key, { flag, pattern, expected }] of questions) {
    const value = given[key];
    if (value === undefined || pattern.test(value)) continue;
    throw new CliError(`--${flag} cannot be ${JSON.stringify(value)}.`, `Give ${expected}.`);
  }
  const answers = { ...given };
  for (const [key, question] of questions) answers[key] ??= await answer(question, yes);
  return answers as ModuleAnswers;
}

async function answer(question: Question, yes: boolean): Promise<string> {
  const { flag, prompt, expected, pattern } = question;
  const fallback = question.fallback?.();
  if (yes || !process.stdin.isTTY) {
    if (fallback !== undefined) return fallback;
    throw new CliError(
      `The module needs a ${flag}.`,
      `Pass --${flag}, or run pepr init on a terminal without --yes.`,
    );
  }
  for (;;) {
    const value = (await ask(fallback ? `${prompt} [${fallback}]:` : `${prompt}:`)) || (fallback ?? "");
    if (pattern.test(value)) return value;
    warn(`Give ${expected}.`);
  }
}
