// Draws each element with a data-map attribute. portal/templatetags/maps.py writes its options.

const PUBLIC_CELL = 0.2;
const DOT_COLOURS = { report: "#0b62a4", hit: "#56b4e9", miss: "#d55e00" };
const maps = new WeakMap();

export function mapIn(element) {
  if (!maps.has(element)) maps.set(element, draw(element, JSON.parse(element.dataset.map)));
  return maps.get(element);
}

function draw(element, options) {
  const map = L.map(element, { zoomSnap: 0.25, maxZoom: 19, worldCopyJump: true }).setView([20, 0], 1);
  map.attributionControl.setPrefix(false);
  L.control.scale({ imperial: false }).addTo(map);
  for (const [pane, zIndex] of [["land", 150], ["outlines", 250]]) {
    Object.assign(map.createPane(pane).style, { zIndex, pointerEvents: "none" });
  }
  if (options.point) showPoint(map, options);
  const start = map.getBounds();
  fetchJson(options.outlines).catch(() => ({ features: [] })).then((outlines) => {
    const bounds = showOutlines(map, outlines, options);
    const isUntouched = !options.point && map.getBounds().equals(start);
    if (isUntouched && bounds.isValid()) map.fitBounds(bounds, { padding: [8, 8], animate: false });
    // Tile servers such as OpenStreetMap's refuse a request that carries no Referer.
    const basemap = { attribution: options.credit, referrerPolicy: "strict-origin", maxZoom: 19 };
    if (options.basemap) L.tileLayer(options.basemap, basemap).addTo(map);
    if (options.tiles) L.tileLayer(options.tiles, { opacity: 0.85, maxZoom: 19 }).addTo(map);
    if (options.points) followViewport(map, options.points);
  });
  return map;
}

async function fetchJson(url, init) {
  const reply = await fetch(url, init);
  if (!reply.ok) throw new Error(`${url} answered ${reply.status}`);
  return reply.json();
}

function showOutlines(map, outlines, options) {
  const isArea = (feature) => feature.properties.kind === "area";
  const land = { stroke: false, fillColor: "#f4f1e4", fillOpacity: 1 };
  L.geoJSON(outlines, { pane: "land", filter: isArea, style: land, interactive: false }).addTo(map);
  const style = (feature) => ({ color: "#5d675f", weight: isArea(feature) ? 1.5 : 0.5, fill: false });
  return L.geoJSON(outlines, { pane: "outlines", style, interactive: false }).addTo(map).getBounds();
}

function publicCell(latitude, longitude) {
  const half = PUBLIC_CELL / 2;
  const corners = [[latitude - half, longitude - half], [latitude + half, longitude + half]];
  return L.rectangle(corners, { color: DOT_COLOURS.report, weight: 1, dashArray: "4", fillOpacity: 0.1 });
}

export function pin(position, options = {}) {
  return L.circleMarker(position, { radius: 9, color: "#fff", weight: 3, fillColor: "#b34400", fillOpacity: 1, ...options });
}

function showPoint(map, { point: [longitude, latitude], exact, basemap }) {
  map.setView([latitude, longitude], exact && basemap ? 14 : 9.5);
  (exact ? pin([latitude, longitude]) : publicCell(latitude, longitude)).addTo(map);
}

function followViewport(map, url) {
  const dots = L.layerGroup().addTo(map);
  const renderer = L.canvas();
  let pending;
  async function refresh() {
    pending?.abort();
    pending = new AbortController();
    const address = new URL(url, location);
    for (const [side, value] of Object.entries(viewport(map))) address.searchParams.set(side, value);
    const reply = await fetchJson(address, { signal: pending.signal }).catch(() => null);
    if (!reply) return;
    dots.clearLayers();
    // Misses are drawn last, so that hits never hide them.
    reply.points.sort((a, b) => (a[3] === "miss") - (b[3] === "miss"));
    for (const point of reply.points) dot(map, point, renderer).addTo(dots);
  }
  map.on("moveend", refresh);
  refresh();
}

function viewport(map) {
  const bounds = map.getBounds();
  const within = (value, limit) => Math.max(-limit, Math.min(limit, value));
  return {
    west: within(bounds.getWest(), 180), east: within(bounds.getEast(), 180),
    south: within(bounds.getSouth(), 90), north: within(bounds.getNorth(), 90),
  };
}

function dot(map, [longitude, latitude, count, kind, id], renderer) {
  if (kind === "hidden") return publicCell(latitude, longitude);
  const radius = 3 + Math.min(3, Math.log10(count) * 1.2);
  const style = { renderer, radius, color: "#fff", weight: 0.75, fillColor: DOT_COLOURS[kind], fillOpacity: 0.95 };
  return L.circleMarker([latitude, longitude], style).on("click", () => {
    if (count === 1 || map.getZoom() === map.getMaxZoom()) location.assign(`/reports/${id}/`);
    else map.setView([latitude, longitude], map.getZoom() + 2);
  });
}

document.querySelectorAll("[data-map]").forEach(mapIn);
