import { PeprModule } from "pepr";
import { operator } from "./capabilities/operator";
import packageJson from "./package.json";

new PeprModule(packageJson, [operator]);
