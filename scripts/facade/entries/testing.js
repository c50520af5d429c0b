export * from "@pepr/testing";
