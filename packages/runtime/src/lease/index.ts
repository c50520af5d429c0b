export { LeaderElection, type ElectionOptions, type Standing } from "./election.js";
