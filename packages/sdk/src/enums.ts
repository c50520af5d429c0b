/**
 * What the API server is doing to an object.
 * @example if (request.Request.operation === Operation.UPDATE) compare(request.OldResource, request.Raw);
 */
export enum Operation {
  CREATE = "CREATE",
  UPDATE = "UPDATE",
  DELETE = "DELETE",
  CONNECT = "CONNECT",
}

/* eslint-disable @typescript-eslint/no-duplicate-enum-values -- modules for Pepr 0.x use the second spellings */
/**
 * The operations that a binding listens to.
 * @example capability.bindings.filter(binding => binding.event === Event.CREATE);
 */
export enum Event {
  CREATE = "CREATE",
  UPDATE = "UPDATE",
  DELETE = "DELETE",
  CONNECT = "CONNECT",
  CREATE_OR_UPDATE = "CREATEORUPDATE",
  ANY = "*",
  Create = "CREATE",
  Update = "UPDATE",
  Delete = "DELETE",
  CreateOrUpdate = "CREATEORUPDATE",
  Any = "*",
}
