import { mapIn } from "./map.js";

const byId = (id) => document.getElementById(id);
const map = mapIn(byId("drawing").querySelector("[data-map]"));
const field = byId("id_drawing");
const style = { color: "#b34400", weight: 3 };
const drawn = L.geoJSON(field.value ? JSON.parse(field.value) : null, { style }).addTo(map);

L.drawLocal.draw.handlers.polygon.tooltip = { ...byId("drawing").dataset };
const pen = new L.Draw.Polygon(map, { shapeOptions: style });

byId("draw").addEventListener("click", () => pen.enable());
byId("finish").addEventListener("click", () => pen.completeShape());
byId("undo").addEventListener("click", () => pen.deleteLastVertex());
map.on("draw:drawstart draw:drawstop", ({ type }) => {
  byId("draw").hidden = type === "draw:drawstart";
  byId("finish").hidden = byId("undo").hidden = !byId("draw").hidden;
});
map.on("draw:created", ({ layer }) => {
  drawn.clearLayers().addLayer(layer);
  field.value = JSON.stringify(layer.toGeoJSON());
});
// A boundary that is still being drawn is meant too.
field.form.addEventListener("submit", () => pen.enabled() && pen.completeShape());
