// Reports wait here until the server has them. Pages and the service worker share this script.
// An entry is { key, account, label, savedAt, fields, photos, refusal }. The server stores a key
// once, so sending an entry again is always safe.

self.outbox = (() => {
  const SENDER_URL = "/app/sender.json";
  const REPORTS_URL = "/api/reports/";
  const REFUSALS = [400, 413];
  let sending = Promise.resolve();

  function inStore(mode, act) {
    return new Promise((resolve, reject) => {
      const opening = indexedDB.open("outbox");
      opening.onupgradeneeded = () => opening.result.createObjectStore("reports", { keyPath: "key" });
      opening.onerror = () => reject(opening.error);
      opening.onsuccess = () => {
        const transaction = opening.result.transaction("reports", mode, { durability: "strict" });
        const request = act(transaction.objectStore("reports"));
        transaction.oncomplete = () => resolve(request.result);
        transaction.onabort = () => reject(transaction.error);
        opening.result.close();
      };
    });
  }

  const all = async () => (await inStore("readonly", (store) => store.getAll())).sort((a, b) => a.savedAt - b.savedAt);
  const get = (key) => inStore("readonly", (store) => store.get(key));
  const put = (entry) => inStore("readwrite", (store) => store.put(entry));
  const remove = (key) => inStore("readwrite", (store) => store.delete(key));

  async function post(entry, token) {
    const body = new FormData();
    for (const [name, value] of Object.entries({ ...entry.fields, key: entry.key, account: entry.account })) body.set(name, value);
    for (const photo of entry.photos) body.append("photos", new Blob([photo.bytes]), photo.name);
    const headers = { "X-CSRFToken": token };
    return fetch(REPORTS_URL, { method: "POST", body, headers, redirect: "error", signal: AbortSignal.timeout(600_000) });
  }

  async function reasonFor(reply) {
    const problems = await reply.json().catch(() => [`${reply.status} ${reply.statusText}`]);
    const texts = (value) => (typeof value === "string" ? [value] : Object.values(value).flatMap(texts));
    return texts(problems).join(" ");
  }

  async function sendWaiting() {
    const outcome = { sent: 0, needsSignIn: false, shouldRetry: false };
    try {
      const waiting = (await all()).filter((entry) => !entry.refusal);
      if (!waiting.length) return outcome;
      const sender = await (await fetch(SENDER_URL, { signal: AbortSignal.timeout(20_000) })).json();
      for (const entry of waiting) {
        if (entry.account !== String(sender.account)) {
          outcome.needsSignIn ||= !sender.account;
          continue;
        }
        if (!(await get(entry.key))) continue;
        const reply = await post(entry, sender.csrf_token).catch(() => Response.error());
        if (reply.status === 201) {
          await remove(entry.key);
          outcome.sent += 1;
        } else if (REFUSALS.includes(reply.status)) await put({ ...entry, refusal: await reasonFor(reply) });
        else if ([401, 403].includes(reply.status)) outcome.needsSignIn = true;
        else outcome.shouldRetry = true;
      }
    } catch {
      outcome.shouldRetry = true;
    }
    return outcome;
  }

  const send = () => (sending = sending.then(sendWaiting));
  return { all, get, put, remove, send };
})();
