// Keeps a blank report form, and sends the outbox. portal/volunteer/app.py defines SITE.
// All that is kept is fetched without cookies, so there is nothing private to clear at sign-out.

const CACHE = "form";
const KEPT = [SITE.offlineForm, ...SITE.files];
// A signal too weak to bring the form in this time counts as none.
const PATIENCE_MS = 3000;
const pagesWithoutSignal = new Set();

async function refresh() {
  const cache = await caches.open(CACHE);
  await cache.addAll(KEPT.map((url) => new Request(url, { credentials: "omit" })));
  const outdated = (await cache.keys()).filter((request) => !KEPT.includes(new URL(request.url).pathname));
  await Promise.all(outdated.map((request) => cache.delete(request)));
}

const kept = (url) => caches.match(url, { cacheName: CACHE, ignoreVary: true });
const unlessSlow = (reply) => Promise.race([reply, new Promise((_, reject) => setTimeout(reject, PATIENCE_MS))]);

async function page(event, url) {
  const isForm = url.pathname === SITE.form;
  const arriving = fetch(event.request);
  const reply = await (isForm ? unlessSlow(arriving) : arriving).catch(() => null);
  if (reply && !(isForm && reply.status >= 500)) {
    if (isForm) event.waitUntil(refresh().catch(() => {}));
    return reply;
  }
  const form = await kept(SITE.offlineForm);
  if (!form) return arriving;
  pagesWithoutSignal.add(event.resultingClientId);
  return form;
}

async function file(event, url) {
  const copy = await kept(url.pathname);
  if (copy && pagesWithoutSignal.has(event.clientId)) return copy;
  const arriving = fetch(event.request);
  return copy ? unlessSlow(arriving).catch(() => copy) : arriving;
}

async function sendOutbox() {
  // The browser tries again later when this fails.
  if ((await outbox.send()).shouldRetry) throw new Error("Reports are still waiting.");
}

addEventListener("install", (event) => event.waitUntil(refresh().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(clients.claim()));
addEventListener("sync", (event) => event.waitUntil(sendOutbox()));
addEventListener("fetch", (event) => {
  const url = new URL(event.request.url);
  if (event.request.method !== "GET" || url.origin !== location.origin) return;
  if (event.request.mode === "navigate") event.respondWith(page(event, url));
  else if (SITE.files.includes(url.pathname + url.search)) event.respondWith(file(event, url));
});
