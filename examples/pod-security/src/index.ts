export { podSecurity, type PodSecurityOptions } from "@pepr/policies";
