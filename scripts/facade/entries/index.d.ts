export * from "@pepr/sdk";
