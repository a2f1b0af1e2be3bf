export * from "./check-type";
export * from "./locate";
export * from "./parse";
export * from "./identifiers";
export * from "./type-schema";
export * from "./yaml-document";
