export * from "@pepr/policies";
