import { mapIn, pin } from "./map.js";

const form = document.getElementById("report-form");
const { latitude, longitude, accuracy_m: accuracy, day } = form.elements;
const map = mapIn(form.querySelector("[data-map]"));
const help = document.getElementById("place-help");
const marker = pin([0, 0]);

function showTyped() {
  if (!latitude.value || !longitude.value) return;
  marker.setLatLng([latitude.value, longitude.value]).addTo(map);
  if (!map.getBounds().contains(marker.getLatLng())) map.panTo(marker.getLatLng());
}

function place(position, metres = "") {
  const { lat, lng } = position.wrap();
  [latitude.value, longitude.value, accuracy.value] = [lat.toFixed(6), lng.toFixed(6), metres];
  help.textContent = metres && `± ${metres} m`;
  marker.setLatLng(position).addTo(map);
}

map.on("click", (event) => place(event.latlng));
map.on("locationfound", (event) => place(event.latlng, Math.ceil(event.accuracy)));
map.on("locationerror", () => (help.textContent = help.dataset.failed));
document.getElementById("locate").addEventListener("click", () => {
  map.locate({ setView: true, maxZoom: 16, enableHighAccuracy: true });
});
for (const input of [latitude, longitude]) {
  input.addEventListener("change", () => {
    accuracy.value = help.textContent = "";
    showTyped();
  });
}

// Today where the observer stands, which the server cannot know.
const now = new Date();
day.value ||= new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
showTyped();
