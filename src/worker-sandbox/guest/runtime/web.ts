// JavaScript polyfills, so that they count against the heap limit and behave identically on every
// host.
export { default as atob } from "core-js-pure/stable/atob";
export { default as btoa } from "core-js-pure/stable/btoa";
export { default as structuredClone } from "core-js-pure/stable/structured-clone";
export { default as URL } from "core-js-pure/stable/url";
export { default as URLSearchParams } from "core-js-pure/stable/url-search-params";
export { TextDecoder, TextEncoder } from "./utf-8";
