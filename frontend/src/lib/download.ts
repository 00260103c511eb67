/** Hand a data or blob URL to the browser as a file. */
export function download(url: string, filename: string): void {
  Object.assign(document.createElement("a"), { href: url, download: filename }).click();
}

export function downloadBlob(blob: Blob, filename: string): void {
  const url = URL.createObjectURL(blob);
  download(url, filename);
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
