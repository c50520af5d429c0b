import { pino, stdTimeFunctions, type Logger } from "pino";
import { currentHost, sharedState } from "./host.js";

export const LOG_LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"] as const;

function createLog(): Logger {
  // An import must not throw; a host reports a bad LOG_LEVEL when it reads its settings.
  const level = LOG_LEVELS.find(known => known === process.env.LOG_LEVEL?.toLowerCase()) ?? "info";
  const timestamp = process.env.PINO_TIME_STAMP === "iso" ? stdTimeFunctions.isoTime : true;
  const write = (line: string): void => {
    const { writeLog } = currentHost();
    if (writeLog) writeLog(line);
    else process.stdout.write(line);
  };
  return pino({ level, timestamp }, { write });
}

/**
 * The module's logger: pino, writing JSON lines to standard output.
 * @example Log.info({ name: pod.Raw.metadata?.name }, "Added the sidecar");
 */
export const Log: Logger = (sharedState.log ??= createLog());

/** The child logger that a binding's callback gets. */
export function bindingLogger(alias: string | undefined): Logger {
  return Log.child({ alias: alias || "no alias provided" });
}
