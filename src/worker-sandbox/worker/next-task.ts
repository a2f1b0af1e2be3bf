/**
 * Like `setTimeout(…, 0)`, but without its minimum delay: at least 1 ms, and 1 s in a hidden tab.
 */
export function waitForNextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}
