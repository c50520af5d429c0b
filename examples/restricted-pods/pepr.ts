import { podSecurity } from "@pepr/example-pod-security";
import { PeprModule } from "@pepr/sdk";
import packageJson from "./package.json";

new PeprModule(packageJson, [podSecurity({ level: "restricted" })]);
