import { pino, stdTimeFunctions, type Logger } from "pino";
import { currentCall, type CallContext } from "./call-context.js";
import { currentHost, sharedState } from "./host.js";
import { currentSpan } from "./tracer.js";

export const LOG_LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"] as const;

const CALL = Symbol.for("pepr.log.call");
const NO_FIELDS = {};

type CallLogger = Logger & { [CALL]?: CallContext };

/** What the call that logs a line is about, and its trace. A field that the module sets itself keeps its value. */
function fieldsOfCall(_fields: object, _level: number, logger: CallLogger): object {
  const call = logger[CALL] ?? currentCall();
  const span = currentSpan();
  if (!call && !span) return NO_FIELDS;
  const fields = span ? { ...call?.logFields, ...span.logFields } : call!.logFields;
  const bound = logger.bindings();
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !(name in bound)));
}

function mergeFields(own: object, ofCall: object): object {
  return ofCall === NO_FIELDS ? own : Object.assign(ofCall, own);
}

function createLog(): Logger {
  // An import must not throw; a host reports a bad LOG_LEVEL when it reads its settings.
  const level = LOG_LEVELS.find(known => known === process.env.LOG_LEVEL?.toLowerCase()) ?? "info";
  const timestamp = process.env.PINO_TIME_STAMP === "iso" ? stdTimeFunctions.isoTime : true;
  const write = (line: string): void => {
    const { writeLog } = currentHost();
    if (writeLog) writeLog(line);
    else process.stdout.write(line);
  };
  return pino({ level, timestamp, mixin: fieldsOfCall, mixinMergeStrategy: mergeFields }, { write });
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

/** A logger for one call, even after the call has ended. `child` would format the fields whether or not it logs. */
export function callLogger(parent: Logger, context: CallContext): Logger {
  const logger = Object.create(parent) as CallLogger;
  logger[CALL] = context;
  return logger;
}
