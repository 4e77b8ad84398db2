import { mapIn, pin } from "./map.js";

const MOST_LABELS = 12;
const map = mapIn(document.querySelector("[data-map]"));
const { hull, cells, corners } = await (await fetch(document.getElementById("range").dataset.shape)).json();

// A range across the antimeridian is drawn in one piece, east of it.
const span = (longitudes) => Math.max(...longitudes) - Math.min(...longitudes);
const east = (longitude) => (longitude < 0 ? longitude + 360 : longitude);
const longitudes = corners.map((corner) => corner.longitude);
const crosses = span(longitudes) > 180 && span(longitudes.map(east)) < 180;
const coordsToLatLng = ([longitude, latitude]) => L.latLng(latitude, crosses ? east(longitude) : longitude);

const drawn = L.featureGroup().addTo(map);
const renderer = L.canvas();
const show = (geometry, style) => L.geoJSON(geometry, { renderer, coordsToLatLng, style, interactive: false }).addTo(drawn);
show(hull, { color: "#b34400", weight: 2, fillOpacity: 0.1 });
if (cells) show(cells, { color: "#0b62a4", weight: 3, fillOpacity: 0.5, smoothFactor: 0 });
corners.forEach(({ longitude, latitude }, index) => {
  pin(coordsToLatLng([longitude, latitude]), { renderer, radius: 6, weight: 2, fillColor: "#d55e00" })
    .bindTooltip(String(index + 1), { permanent: corners.length <= MOST_LABELS, direction: "top", offset: [0, -4], className: "corner-number" })
    .on("click", () => location.assign(`#corner-${index + 1}`))
    .addTo(drawn);
});
if (corners.length) map.fitBounds(drawn.getBounds(), { padding: [32, 32], maxZoom: 12, animate: false });
