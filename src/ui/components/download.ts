/** Starts a browser download of `content` as a file called `name`. */
export function downloadFile(name: string, content: BlobPart): void {
  const objectUrl = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href: objectUrl, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(objectUrl), 60_000);
}
