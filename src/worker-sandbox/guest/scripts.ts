import webScript from "./runtime/web.ts?script";

/**
 * Wraps a `?script` import in an expression that evaluates to its exports without creating a
 * global.
 */
export function toExportsExpression(script: string): string {
  return `(function () { ${script}; return exported; })()`;
}

/**
 * While the polyfills load, `Math.random` is stubbed so that they do not consume the Act's random
 * sequence. `WeakMap` is hidden because they would assign to its methods, which the native engine
 * has frozen.
 */
export const WEB_SCRIPT = `(({ random }, { WeakMap }) => {
  Math.random = () => 0.5;
  globalThis.WeakMap = undefined;
  try { return ${toExportsExpression(webScript)}; }
  finally { Math.random = random; globalThis.WeakMap = WeakMap; }
})(Math, globalThis)`;
