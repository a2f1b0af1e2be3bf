import { getState, showToast } from "../store";

export async function copyToClipboard(text: string): Promise<void> {
  // Plain http, other than on loopback, has no clipboard.
  if (!isSecureContext) {
    return showToast({
      text: "The clipboard is unavailable on this site. Select the link and copy it.",
      tone: "warning",
    });
  }
  await navigator.clipboard.writeText(text);
  showToast({ text: "Copied", tone: "success" });
}

/** Opens the device's share sheet for `url`. */
export async function openShareSheet(url: string): Promise<void> {
  await navigator.share({ title: getState().definitions.name, url }).catch((error: Error) => {
    if (error.name !== "AbortError") throw error;
  });
}

export function buildEmbedCode(link: string): string {
  const frame = document.createElement("iframe");
  Object.assign(frame, {
    src: link.replace("#", "?embed#"),
    title: getState().definitions.name,
    width: "100%",
    height: "520",
  });
  return frame.outerHTML;
}
