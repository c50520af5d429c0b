import { PeprModule } from "pepr";
import { hello } from "./capabilities/hello";
import packageJson from "./package.json";

new PeprModule(packageJson, [hello]);
