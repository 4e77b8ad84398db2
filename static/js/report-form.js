// The report form. A new report goes into the outbox first, so that no signal can lose it.

import { account, isOfflineCopy, sendOutbox } from "./app.js";
import { photoPicker } from "./photo-picker.js";
import { placePicker } from "./place-picker.js";
import { speciesPicker } from "./species-picker.js";

const PATIENCE_MS = 5000;
const RECENT_SPECIES = 6;
const byId = (id) => document.getElementById(id);
const form = byId("report-form");
const fields = form.elements;
const isNew = "after" in form.dataset;
const link = new URLSearchParams(location.search);
const habits = JSON.parse(localStorage[`habits-${account}`] ?? '{"taxa": []}');
let isDayGuessed = !fields.day.value;

const place = placePicker(byId("place"), fields);
const photos = photoPicker(byId("photos"), useExif);
const species = speciesPicker(byId("species"), { chosenId: fields.taxon, notes: fields.notes, recentIds: habits.taxa });

// Today where the observer stands, which the server cannot know.
function today() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

function guessHereAndNow() {
  if (isDayGuessed) fields.day.value = today();
  if (fields.day.value === today()) place.guessHere();
}

function dayChosen() {
  isDayGuessed = false;
  if (fields.day.value !== today()) place.forgetHere();
}

function useExif(exif) {
  if (exif.position) place.guessFromPhoto(exif);
  if (exif.day && isDayGuessed) {
    fields.day.value = exif.day;
    dayChosen();
  }
}

function remember() {
  const taxa = [...new Set([fields.taxon.value, ...habits.taxa])].filter(Boolean).slice(0, RECENT_SPECIES);
  localStorage[`habits-${account}`] = JSON.stringify({ taxa, licence: fields.licence.value });
}

function refuse(reason) {
  Object.assign(byId("refusal"), { textContent: reason, hidden: false });
}

function fill(values) {
  for (const [name, value] of Object.entries(values)) {
    if (fields[name].type === "checkbox") fields[name].checked = Boolean(value);
    else if (name !== "taxon") fields[name].value = value ?? "";
  }
  if (values.latitude !== undefined) place.chosen();
  if (values.taxon !== undefined) species.set(String(values.taxon));
}

// Nothing may be known of the earlier report, and then its place may be a hidden one.
function startRevisit() {
  const kept = JSON.parse(sessionStorage.revisit ?? "{}");
  delete sessionStorage.revisit;
  if (isOfflineCopy) fill(kept.link === location.search ? kept.values : { private: true });
}

function restore(entry) {
  fill(entry.fields);
  isDayGuessed = false;
  photos.add(entry.photos.map(({ bytes, name }) => new File([bytes], name)));
  if (entry.refusal) refuse(entry.refusal);
}

async function start() {
  if (fields.taxon.value || !isNew) species.set(fields.taxon.value);
  if (!isNew) return;
  if (!account) return ([form.hidden, byId("signed-out").hidden] = [true, false]);
  const queued = link.has("queued") && (await outbox.get(link.get("queued")));
  if (queued?.account === account) return restore(queued);
  // The kept copy of the form would give every report the same key.
  fields.key.value = [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  if (link.get("taxon")) species.set(link.get("taxon"));
  if (link.has("revisit")) startRevisit();
  if (link.get("prompt") === "map") fields.prompt.value = "map";
  if (isOfflineCopy) fields.licence.value = habits.licence ?? fields.licence.value;
  else remember();
  guessHereAndNow();
  // An app that is left open comes back at another place, perhaps on another day.
  document.addEventListener("visibilitychange", async () => {
    const isBlank = !species.label() && !(await photos.files()).length;
    if (!document.hidden && isBlank) guessHereAndNow();
  });
}

async function entryOf(files) {
  const said = Object.fromEntries(new FormData(form));
  delete said.photos;
  delete said.csrfmiddlewaretoken;
  const stored = await Promise.all(files.map(async (file) => ({ name: file.name, bytes: await file.arrayBuffer() })));
  return { key: said.key, account, label: species.label(), savedAt: Date.now(), fields: said, photos: stored };
}

async function send() {
  const files = await photos.files();
  if (!form.reportValidity()) return;
  if (!isNew) return form.submit();
  try {
    await outbox.put(await entryOf(files));
  } catch {
    return navigator.onLine ? form.submit() : refuse(byId("refusal").dataset.full);
  }
  remember();
  await Promise.race([sendOutbox(), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  const waiting = await outbox.get(fields.key.value);
  if (waiting?.refusal) return refuse(waiting.refusal);
  form.hidden = true;
  if (waiting) return leaveInOutbox();
  sessionStorage.justSent = true;
  location.replace(form.dataset.after);
}

function leaveInOutbox() {
  byId("saved").hidden = false;
  byId("saved").focus();
  document.body.addEventListener("reports-sent", () => (byId("saved").querySelector("p").hidden = true));
  navigator.storage?.persist?.();
  // Where the browser offers it, the outbox is sent even after the app is closed.
  navigator.serviceWorker?.ready.then((worker) => worker.sync?.register("outbox")).catch(console.warn);
}

fields.day.addEventListener("change", dayChosen);
form.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  byId("refusal").hidden = byId("send").disabled = true;
  send().finally(() => (byId("send").disabled = false));
});
start();
