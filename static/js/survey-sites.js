import { mapIn, pin } from "./map.js";

const NEAREST_IN_VIEW = 5;
const element = document.querySelector("[data-map]");
const map = mapIn(element);
const sites = JSON.parse(document.getElementById("sites").textContent);

const pins = sites.map(({ name, latitude, longitude, searched }) => {
  const style = { radius: 6, weight: 2, fillColor: searched ? "#0b62a4" : "#d55e00", bubblingMouseEvents: false };
  return pin([latitude, longitude], style).bindTooltip(name).addTo(map);
});
if (JSON.parse(element.dataset.map).point && pins.length) {
  const bounds = L.featureGroup(pins.slice(0, NEAREST_IN_VIEW)).getBounds().extend(map.getCenter());
  map.fitBounds(bounds, { padding: [20, 20], maxZoom: 14, animate: false });
}
