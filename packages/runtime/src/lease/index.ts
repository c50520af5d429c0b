export { LeaderElection, type Standing } from "./election.js";
