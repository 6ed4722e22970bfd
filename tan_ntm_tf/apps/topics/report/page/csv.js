// Saving a selection. Its cells come ready, so that none can become a formula.
import { element } from "./dom.js";

function cell(value) {
  const text = String(value ?? "");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function saveCsv(rows, name) {
  const lines = rows.map((row) => row.map(cell).join(",") + "\r\n");
  // Without the byte-order mark, Excel misreads accents.
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
