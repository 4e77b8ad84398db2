// On every page: shows the outbox, sends it when it can, and installs the service worker.

const RETRY_MS = 30_000;
const panel = document.getElementById("outbox");
const list = panel.querySelector("ul");
const notice = (name) => panel.querySelector(`[data-show=${name}]`);
let retry;

// The form that is kept for no signal names nobody. It belongs to whoever was signed in last.
export const isOfflineCopy = !("account" in document.body.dataset);
if (!isOfflineCopy) localStorage.account = document.body.dataset.account;
export const account = localStorage.account ?? "";

function row(entry) {
  const item = document.importNode(panel.querySelector("template").content, true);
  item.querySelector("b").textContent = entry.label;
  item.querySelector("small[data-refused]").append(entry.refusal ?? "");
  item.querySelector("a").search = `queued=${entry.key}`;
  item.querySelectorAll(entry.refusal ? "[data-waiting]" : "[data-refused]").forEach((part) => part.remove());
  item.querySelector("button").addEventListener("click", ({ target }) => {
    if (confirm(target.dataset.confirm)) outbox.remove(entry.key).then(show);
  });
  return item;
}

async function show() {
  const own = (await outbox.all().catch(() => [])).filter((entry) => entry.account === account);
  list.replaceChildren(...own.map(row));
  list.hidden = !own.length;
}

export async function sendOutbox() {
  clearTimeout(retry);
  await show();
  const { sent, needsSignIn, shouldRetry } = await outbox.send();
  await show();
  notice("signIn").hidden = !needsSignIn;
  if (sent) {
    notice("sent").hidden = false;
    document.body.dispatchEvent(new Event("reports-sent"));
  }
  if (shouldRetry) retry = setTimeout(sendOutbox, RETRY_MS);
}

function offerToInstall(event) {
  const button = document.getElementById("install");
  if (!button) return;
  button.hidden = false;
  button.onclick = () => event.prompt().finally(() => (button.hidden = true));
}

const worker = document.querySelector("[data-worker]")?.dataset.worker;
if (worker && account) navigator.serviceWorker?.register(worker).catch(console.warn);
if (sessionStorage.justSent) notice("sent").hidden = false;
delete sessionStorage.justSent;
// If the signal is gone by the time a revisit opens, the kept form starts from these values.
const revisit = document.getElementById("revisit");
revisit?.previousElementSibling.addEventListener("click", ({ target }) => {
  sessionStorage.revisit = JSON.stringify({ link: target.search, values: JSON.parse(revisit.textContent) });
});
addEventListener("beforeinstallprompt", offerToInstall);
addEventListener("online", sendOutbox);
document.addEventListener("visibilitychange", () => document.hidden || sendOutbox());
sendOutbox();
