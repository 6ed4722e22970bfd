// The map's dots. Its islands and their names are ordinary elements.
import { documentsAt } from "./address.js";
import { corpus } from "./corpus.js";
import { byId } from "./dom.js";

const REACH = 6; // of the pointer, in the map's own units

export function drawDots() {
  const canvas = byId("dots");
  if (!canvas || canvas.onclick) return;
  const { place, topic, text, row } = corpus(), pen = canvas.getContext("2d");
  const size = place.length > 5000 ? 2 : place.length > 500 ? 3.5 : 6;
  pen.globalAlpha = place.length > 5000 ? 0.45 : 0.8;
  place.forEach(([x, y], n) => {
    pen.fillStyle = topic[n] < 0 ? "#868e9b" : "#3d83d1"; // both show on a light and a dark page
    pen.beginPath();
    pen.arc(2 * x, 2 * y, size, 0, 2 * Math.PI);
    pen.fill();
  });
  // Chromium prints a canvas that it has never shown at the wrong scale, unless it is pixels by then.
  pen.putImageData(pen.getImageData(0, 0, canvas.width, canvas.height), 0, 0);

  const nearest = ({ offsetX, offsetY }) => {
    const scale = canvas.width / 2 / canvas.clientWidth;
    let best = -1, least = REACH;
    place.forEach(([x, y], n) => {
      const distance = Math.hypot(x - scale * offsetX, y - scale * offsetY);
      if (distance < least) [best, least] = [n, distance];
    });
    return best;
  };
  canvas.onmousemove = (event) => {
    canvas.title = text[nearest(event)]?.slice(0, 300) ?? "";
    canvas.style.cursor = canvas.title ? "pointer" : "";
  };
  canvas.onclick = (event) => {
    if (nearest(event) >= 0) location.hash = documentsAt({ row: row[nearest(event)] });
  };
}
