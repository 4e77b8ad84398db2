// Draws each element with a data-map attribute. portal/templatetags/maps.py writes its options.

const PUBLIC_CELL = 0.2;
const OUTLINES_WAIT_MS = 8000;
const DOT_COLOURS = { report: "#0b62a4", unverified: "#e69f00", hit: "#56b4e9", miss: "#d55e00" };
const maps = new WeakMap();

export function mapIn(element) {
  if (!maps.has(element)) maps.set(element, draw(element, JSON.parse(element.dataset.map)));
  return maps.get(element);
}

function draw(element, options) {
  const map = L.map(element, { zoomSnap: 0.25, maxZoom: 19, worldCopyJump: true }).setView([20, 0], 1);
  map.attributionControl.setPrefix(false);
  L.control.scale({ imperial: false }).addTo(map);
  for (const [pane, zIndex] of [["land", 150], ["outlines", 250], ["names", 450]]) {
    Object.assign(map.createPane(pane).style, { zIndex, pointerEvents: "none" });
  }
  if (options.point) showPoint(map, options);
  const start = map.getBounds();
  const waiting = { signal: AbortSignal.timeout(OUTLINES_WAIT_MS) };
  fetchJson(options.outlines, waiting).catch(() => ({ features: [] })).then((outlines) => {
    const everything = showOutlines(map, outlines);
    const bounds = options.fit ? boundsOf(options.fit) : everything;
    const isUntouched = !options.point && map.getBounds().equals(start);
    if (isUntouched && bounds.isValid()) map.fitBounds(bounds, { padding: [8, 8], animate: false });
    // Tile servers such as OpenStreetMap's refuse a request that carries no Referer.
    const basemap = { attribution: options.credit, referrerPolicy: "strict-origin", maxZoom: 19 };
    const nameRegions = () => showNames(map, outlines);
    if (options.basemap) L.tileLayer(options.basemap, basemap).once("tileerror", nameRegions).addTo(map);
    else nameRegions();
    if (options.tiles) L.tileLayer(options.tiles, { opacity: 0.85, maxZoom: 19 }).addTo(map);
    if (options.points) followViewport(map, options);
  });
  return map;
}

async function fetchJson(url, init) {
  const reply = await fetch(url, init);
  if (!reply.ok) throw new Error(`${url} answered ${reply.status}`);
  return reply.json();
}

function boundsOf([west, south, east, north]) {
  return L.latLngBounds([south, west], [north, east]);
}

function showOutlines(map, outlines) {
  const isArea = (feature) => feature.properties.kind === "area";
  const land = { stroke: false, fillColor: "#f4f1e4", fillOpacity: 1 };
  L.geoJSON(outlines, { pane: "land", filter: isArea, style: land, interactive: false }).addTo(map);
  const style = (feature) => ({ color: "#5d675f", weight: isArea(feature) ? 1.5 : 0.5, fill: false });
  return L.geoJSON(outlines, { pane: "outlines", style, interactive: false }).addTo(map).getBounds();
}

// A name shows once its region is wide enough on the screen, and no other name is in the way.
function showNames(map, outlines) {
  const names = L.layerGroup().addTo(map);
  const regions = outlines.features
    .filter((feature) => feature.properties.kind === "region")
    .map((feature) => ({ ...feature.properties, bounds: L.geoJSON(feature).getBounds() }));
  function refresh() {
    names.clearLayers();
    const taken = [];
    for (const { name, label_at: [longitude, latitude], bounds } of regions) {
      const width = map.project(bounds.getNorthEast()).x - map.project(bounds.getSouthWest()).x;
      const [middle, half] = [map.project([latitude, longitude]), L.point(name.length * 3.5, 8)];
      const space = L.bounds(middle.subtract(half), middle.add(half));
      if (width < half.x * 1.5 || !map.getBounds().intersects(bounds)) continue;
      if (taken.some((other) => other.intersects(space))) continue;
      taken.push(space);
      const html = Object.assign(document.createElement("span"), { textContent: name });
      const icon = L.divIcon({ html, className: "region-name", iconSize: [0, 0] });
      L.marker([latitude, longitude], { icon, pane: "names", interactive: false, keyboard: false }).addTo(names);
    }
  }
  map.on("moveend", refresh);
  refresh();
}

function publicCell(latitude, longitude, options = {}) {
  const half = PUBLIC_CELL / 2;
  const corners = [[latitude - half, longitude - half], [latitude + half, longitude + half]];
  return L.rectangle(corners, { color: DOT_COLOURS.report, weight: 1, dashArray: "4", fillOpacity: 0.08, ...options });
}

export function pin(position, options = {}) {
  return L.circleMarker(position, { radius: 9, color: "#fff", weight: 3, fillColor: "#b34400", fillOpacity: 1, ...options });
}

function showPoint(map, { point: [longitude, latitude], exact, basemap, text }) {
  map.setView([latitude, longitude], exact && basemap ? 14 : 9.5);
  if (exact) pin([latitude, longitude]).addTo(map);
  else publicCell(latitude, longitude).addTo(map).bindTooltip(text.cell, { permanent: true, direction: "center" });
}

function followViewport(map, { points: url, text }) {
  const dots = L.layerGroup().addTo(map);
  const renderer = L.canvas({ tolerance: 4 });
  const note = Object.assign(L.DomUtil.create("p", "map-note", map.getContainer()), { role: "status" });
  let pending;
  async function refresh() {
    pending?.abort();
    const { signal } = (pending = new AbortController());
    const address = new URL(url, location);
    for (const [side, value] of Object.entries(viewport(map))) address.searchParams.set(side, value);
    const reply = await fetchJson(address, { signal }).catch(() => null);
    if (signal.aborted) return;
    note.textContent = !reply ? text.failed : reply.partial ? text.partial : "";
    if (!reply) return;
    dots.clearLayers();
    // Cells lie under the dots, and misses over them, so that hits never hide them.
    const height = ([, , , kind]) => ({ hidden: -2, unverified: -1, miss: 1 })[kind] ?? 0;
    reply.points.sort((a, b) => height(a) - height(b));
    for (const point of reply.points) {
      const [longitude, latitude, , kind] = point;
      if (kind === "hidden") publicCell(latitude, longitude, { renderer }).bindTooltip(text.cell, { sticky: true }).addTo(dots);
      else dot(map, point, renderer).addTo(dots);
    }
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
  const radius = (map.getSize().x < 500 ? 2.75 : 3.75) + Math.min(3, Math.log10(count) * 1.2);
  const style = { renderer, radius, color: "#fff", weight: 0.75, fillColor: DOT_COLOURS[kind], fillOpacity: 0.95 };
  return L.circleMarker([latitude, longitude], style).on("click", () => {
    if (count === 1 || map.getZoom() === map.getMaxZoom()) location.assign(`/reports/${id}/`);
    else map.setView([latitude, longitude], map.getZoom() + 2);
  });
}

document.querySelectorAll("[data-map]").forEach(mapIn);
