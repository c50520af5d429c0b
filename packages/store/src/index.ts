export { attachStores, storesLoaded } from "./attach.js";
export { PEPR_STORE } from "./format.js";
export { StoreError } from "./store-error.js";
export { Stores, type StoresOptions } from "./stores.js";
