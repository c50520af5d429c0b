import { compare } from "fast-json-patch";
import { dump } from "js-yaml";
import { a, Capability, Log, PeprModule, PeprUtils, R } from "pepr";
import { AdmissionRequest, Operation, Request } from "pepr/dist/lib/k8s";
import { PeprModuleOptions } from "pepr/dist/lib/module";
import { Schedule } from "pepr/dist/lib/schedule";
import { PeprStore } from "pepr/dist/lib/storage";
import { Binding, Event, ImagePullSecret, RegExpFilter, WatchAction } from "pepr/src/lib/types";
import { v5 } from "uuid";
import cfg from "./package.json";

export type OldTypes = [
  Binding,
  ImagePullSecret,
  PeprStore,
  RegExpFilter,
  Schedule,
  WatchAction<typeof a.Pod>,
];

export const Old = new Capability({ name: "old", description: "", namespaces: [] });
// With `declaration` on, the compiler must be able to name these types.
export const { When, Store } = Old;
export const created = When(a.ConfigMap).IsCreated();

const isCreate = (request: Request<a.ConfigMap> | AdmissionRequest) => request.operation === Operation.CREATE;

created.Validate(request => {
  const facts = [
    isCreate(request.Request),
    Event.CreateOrUpdate,
    dump({ a: 1 }).trim(),
    compare({}, { a: 1 }).length,
    v5("a", v5.URL).length,
    R.sum([1, 2]),
    PeprUtils.base64Encode("a"),
  ];
  return request.Deny(facts.join());
});

const options: PeprModuleOptions = { beforeHook: request => Log.debug(request.uid) };
new PeprModule(cfg, [Old], options);
