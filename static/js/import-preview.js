// Shows where an uploaded file's records lie. They are not reports yet, so they link to nothing.

import { mapIn, pin } from "./map.js";

const holder = document.querySelector("[data-preview-points]");
const map = mapIn(holder.querySelector("[data-map]"));
const positions = JSON.parse(holder.dataset.previewPoints).map(([longitude, latitude]) => [latitude, longitude]);
const style = { renderer: L.canvas(), radius: 4, weight: 0.75, interactive: false };
map.fitBounds(positions, { padding: [24, 24], maxZoom: 13, animate: false });
for (const position of positions) pin(position, style).addTo(map);
