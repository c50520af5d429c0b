import { teamLabels } from "@pepr/example-team-labels";
import { PeprModule } from "@pepr/sdk";
import packageJson from "./package.json";

new PeprModule(packageJson, [teamLabels({ teams: ["payments", "search"] })]);
