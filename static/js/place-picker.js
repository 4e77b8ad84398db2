// Fills the coordinates from GPS, a photo, a tap on the map or the keyboard.

import { mapIn, pin } from "./map.js";

// The GPS improves for this long. After that the observer may have walked on.
const SETTLING_MS = 20_000;

export function placePicker(element, { latitude, longitude, accuracy_m: accuracy }) {
  const map = mapIn(element.querySelector("[data-map]"));
  const status = element.querySelector("[role=status]");
  const marker = pin([0, 0], { interactive: false });
  const isSet = () => Boolean(latitude.value && longitude.value);
  // What the observer chose, even an empty place, is never replaced by a guess.
  let isGuess = !isSet();
  let [source, watch, settling] = [];

  function show(state, shouldCentre = true) {
    source = state;
    status.textContent = status.dataset[state] + (isSet() && accuracy.value ? `, ± ${accuracy.valueAsNumber} m` : "");
    if (!isSet()) return marker.remove();
    const position = L.latLng(latitude.value, longitude.value);
    if (shouldCentre) map.setView(position, Math.max(map.getZoom(), JSON.parse(map.getContainer().dataset.map).basemap ? 15 : 10), { animate: false });
    // On the copy of the world that is in view.
    position.lng += 360 * Math.round((map.getCenter().lng - position.lng) / 360);
    marker.setLatLng(position).addTo(map);
  }

  function fill(position, metres) {
    const { lat, lng } = position ? L.latLng(position).wrap() : {};
    [latitude.value, longitude.value] = [lat?.toFixed(6) ?? "", lng?.toFixed(6) ?? ""];
    accuracy.value = Number.isFinite(metres) ? Math.ceil(metres) : "";
  }

  function stopLocating() {
    navigator.geolocation.clearWatch(watch);
    clearTimeout(settling);
  }

  function locate() {
    stopLocating();
    fill(null);
    show("locating");
    function found({ coords }) {
      if (!isSet()) settling = setTimeout(stopLocating, SETTLING_MS);
      else if (coords.accuracy >= accuracy.value) return;
      fill([coords.latitude, coords.longitude], coords.accuracy);
      show("gps");
    }
    watch = navigator.geolocation.watchPosition(found, () => isSet() || show("failed"), { enableHighAccuracy: true });
  }

  function chosen(shouldCentre = true) {
    stopLocating();
    isGuess = false;
    show(isSet() ? "chosen" : "none", shouldCentre);
  }

  map.on("click", (event) => {
    fill(event.latlng);
    chosen(false);
  });
  for (const input of [latitude, longitude]) {
    input.addEventListener("input", () => {
      accuracy.value = "";
      chosen();
    });
  }
  accuracy.addEventListener("input", () => chosen(false));
  element.querySelector("button").addEventListener("click", () => {
    isGuess = false;
    locate();
  });
  show(isSet() ? "chosen" : "none");

  return {
    chosen,
    guessHere: () => isGuess && source !== "photo" && locate(),
    guessFromPhoto({ position, accuracy: metres }) {
      if (!isGuess || source === "photo") return;
      stopLocating();
      fill(position, metres);
      show("photo");
    },
    // Where the observer stands today says nothing about another day.
    forgetHere() {
      if (!isGuess || source === "photo") return;
      stopLocating();
      fill(null);
      show("none");
    },
  };
}
