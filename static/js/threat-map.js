import { mapIn } from "./map.js";

const map = mapIn(document.querySelector("[data-map]"));
const { squares, colours, tip, failed, none } = document.getElementById("richness").dataset;
const reply = await fetch(squares).catch(() => null);
const features = reply?.ok ? (await reply.json()).features : [];
const most = features.reduce((high, { properties }) => Math.max(high, properties.threatened), 0);
document.getElementById("most").textContent = most || (reply?.ok ? none : failed);

const ramp = colours.split(" ");
const shade = (count) => ramp[Math.round(((count - 1) / Math.max(most - 1, 1)) * (ramp.length - 1))];
const style = ({ properties }) => ({ color: "#7f2f00", weight: 0.4, fillColor: shade(properties.threatened), fillOpacity: 0.85 });
const drawn = L.geoJSON(features, { renderer: L.canvas(), style }).addTo(map);
drawn.bindTooltip(({ feature }) => L.Util.template(tip, feature.properties), { sticky: true });
if (most) map.fitBounds(drawn.getBounds(), { padding: [16, 16], animate: false });
