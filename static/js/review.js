// Shows the next report at once: it is fetched ahead, and decisions are sent in the background.

import { mapIn, pin } from "./map.js";
import "./review-species.js";
import "./shortcuts.js";

const NEARBY = { color: "#fff", weight: 1, radius: 5, fillColor: "#0b62a4" };
const CELL = { color: "#0b62a4", weight: 1, dashArray: "4", fillOpacity: 0.08 };
const byId = (id) => document.getElementById(id);
const map = mapIn(document.querySelector("[data-map]"));
const markers = L.featureGroup().addTo(map);
let following;
let sending = Promise.resolve(true);
let unsent = 0;
let isMoving = false;

function arrive() {
  const [report, ...nearby] = JSON.parse(byId("places").textContent);
  markers.clearLayers();
  for (const { at, cell } of nearby) {
    markers.addLayer(cell ? L.rectangle(cell, CELL).bindTooltip(byId("nearby").dataset.obscured) : pin(at, NEARBY));
  }
  markers.addLayer(pin(report.at));
  const nearest = nearby.slice(0, 5).map(({ at }) => L.latLng(report.at).distanceTo(at));
  const metres = nearest.length ? Math.max(1000, ...nearest) * 2.3 : 50_000;
  map.fitBounds(L.latLng(report.at).toBounds(metres), { animate: false });
  following = fetchReport(byId("following").href).catch(() => null);
}

// Resolves to null if the address is not a report's, as after the last one.
async function fetchReport(url) {
  if (!/\/\d+\/$/.test(new URL(url).pathname)) return null;
  const page = new DOMParser().parseFromString(await (await fetch(url)).text(), "text/html");
  for (const photo of page.querySelectorAll("#views img")) new Image().src = photo.src;
  return page.querySelector("[data-part]") && page;
}

async function moveOn() {
  isMoving = true;
  const [url, page] = [byId("following").href, await following];
  if (page) {
    for (const part of page.querySelectorAll("[data-part]")) byId(part.id).replaceWith(part);
    for (const message of document.querySelectorAll("main > .notice")) message.remove();
    history.pushState(null, "", url);
    document.querySelector("h1").focus({ preventScroll: true });
    scrollTo(0, 0);
    arrive();
  } else if (await allSaved()) return location.assign(url);
  isMoving = false;
}

// Leaving the page would hide a refusal, so one that has just come holds the expert here once.
async function allSaved() {
  const isSaved = await sending;
  sending = Promise.resolve(true);
  return isSaved;
}

async function send(url, body, title) {
  const answer = await fetch(url, { method: "POST", body, headers: { Accept: "application/json" } })
    .then(async (reply) => ({ ok: reply.ok, ...(await reply.json()) }))
    .catch(() => ({ message: `${title}: ${byId("failures").dataset.unsent}` }));
  unsent -= 1;
  byId("outcome").textContent = answer.ok ? answer.message : "";
  if (!answer.ok) {
    const link = { href: url, className: "notice error", textContent: answer.message };
    byId("failures").append(Object.assign(document.createElement("a"), link));
  }
  return Boolean(answer.ok);
}

function decide(form, button) {
  const [body, title] = [new FormData(form, button), document.querySelector("#subject a").textContent];
  if (!body.get("comment")) body.set("comment", byId("reason").value);
  form.closest("dialog")?.close();
  unsent += 1;
  sending = sending.then(async (wasSaved) => (await send(form.action, body, title)) && wasSaved);
  moveOn();
}

async function undo(form) {
  isMoving = true;
  if (await allSaved()) form.submit();
  else isMoving = false;
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("#undo, [data-decision]")) return;
  event.preventDefault();
  // Until the next report shows, a key press could only decide one that nobody has seen.
  if (isMoving) return;
  if (form.id === "undo") undo(form);
  else decide(form, event.submitter);
});

document.addEventListener("click", (event) => {
  const { id, dataset } = event.target;
  if (dataset.opens && !isMoving) byId(dataset.opens).showModal();
  if ("closes" in dataset) event.target.closest("dialog").close();
  if (id !== "following") return;
  event.preventDefault();
  if (!isMoving) moveOn();
});

addEventListener("beforeunload", (event) => unsent && event.preventDefault());
addEventListener("popstate", () => location.reload());
arrive();
