export { startControlPlane, type ControlPlane, type ControlPlaneOptions } from "./control-plane.js";
export { ensurePrograms, type ProgramOptions, type Programs } from "./programs.js";
