export { attachStores } from "./attach.js";
export { itemsOf, PEPR_STORE, type StoreObject } from "./format.js";
export { StoreError } from "./store-error.js";
export { Stores, type StoresOptions } from "./stores.js";
