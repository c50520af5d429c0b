import { exceptionObjects, reportObjects, toYamlDocuments, type Manifest } from "@pepr/manifests";
import type { ReportApi } from "@pepr/sdk/host";

export function printReportCrds(api: ReportApi): void {
  print(reportObjects(api));
}

export function printExceptionCrd(): void {
  print(exceptionObjects());
}

function print(objects: Manifest[]): void {
  process.stdout.write(toYamlDocuments(objects));
}
