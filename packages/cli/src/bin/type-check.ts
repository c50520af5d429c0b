// Started by the build, so that the compiler works beside the bundler.
import { findTypeErrors, type TypeCheckJob } from "../build/type-errors.js";

process.once("message", (job: TypeCheckJob) => process.send!(findTypeErrors(job)));
