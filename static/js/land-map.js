// Shows a habitat map within a boundary only.

import { mapIn } from "./map.js";

const holding = document.getElementById("holding");
const map = mapIn(holding.querySelector("[data-map]"));
const boundary = JSON.parse(document.getElementById("outline").textContent);
const pane = map.createPane("habitat");

function clip() {
  const corner = ([longitude, latitude]) => Object.values(map.latLngToLayerPoint([latitude, longitude])).join(" ");
  const rings = boundary.coordinates.flat().map((ring) => `M${ring.map(corner).join("L")}Z`);
  pane.style.clipPath = `path(evenodd, "${rings.join("")}")`;
}

pane.style.zIndex = 240;
L.geoJSON(boundary, { style: { color: "#1f2a25", weight: 2.5, fill: false }, pane: "outlines", interactive: false }).addTo(map);
if (holding.dataset.tiles) {
  map.on("zoomend viewreset", clip);
  // Until the map has moved to the land, tiles would be of the whole world.
  map.once("moveend", () => L.tileLayer(holding.dataset.tiles, { pane: "habitat", opacity: 0.85, maxZoom: 19 }).addTo(map));
}
