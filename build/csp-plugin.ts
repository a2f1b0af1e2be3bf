import type { Plugin } from "vite";

/** A static host sets no headers, so the policy is in a `meta` element. */
const CSP_DIRECTIVES = {
  "default-src": "'none'",
  "script-src": "'self' 'wasm-unsafe-eval'",
  "worker-src": "'self'",
  // Monaco writes its theme into style elements.
  "style-src": "'self' 'unsafe-inline'",
  "img-src": "'self' data:",
  "font-src": "'self'",
  // A live Call can go to any host whose driver the user has set to live.
  "connect-src": "'self' https: http:",
  // For the "Run in Node" frame.
  "frame-src": "https://stackblitz.com http://127.0.0.1:* http://localhost:*",
  "base-uri": "'none'",
  "form-action": "'none'",
};

/** Adds a strict Content-Security-Policy to the built page. */
export function createCspPlugin(): Plugin {
  const policyText = Object.entries(CSP_DIRECTIVES)
    .map((directive) => directive.join(" "))
    .join("; ");
  const metaAttributes = { "http-equiv": "Content-Security-Policy", content: policyText };
  return {
    name: "content-security-policy",
    apply: "build",
    transformIndexHtml: () => [{ tag: "meta", attrs: metaAttributes, injectTo: "head-prepend" }],
  };
}
