import { mapIn } from "./map.js";

const form = document.getElementById("near-me");
const map = mapIn(form.querySelector("[data-map]"));

// The place goes into the address and the server's log, so it is rounded to about a kilometre.
function lookAt({ latlng }) {
  const { lat, lng } = latlng.wrap();
  form.elements.latitude.value = lat.toFixed(2);
  form.elements.longitude.value = lng.toFixed(2);
  form.requestSubmit();
}

map.on("click locationfound", lookAt);
map.on("locationerror", () => (document.getElementById("locate-failed").hidden = false));
document.getElementById("locate").addEventListener("click", () => map.locate());
