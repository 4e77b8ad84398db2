// The search in the "Re-identify" dialog, which is replaced with each report.

let searching = Promise.resolve();

async function search(input) {
  const typed = input.value;
  const reply = await fetch(`${input.dataset.search}?${new URLSearchParams({ q: typed })}`);
  const { results } = await reply.json();
  if (input.value !== typed) return;
  const label = ({ name, common_name: common }) => (common ? `${common} (${name})` : name);
  input.form.taxon.replaceChildren(...results.map((taxon) => new Option(label(taxon), taxon.id)));
  input.form.taxon.selectedIndex = 0;
}

document.addEventListener("input", ({ target }) => {
  if (target.id !== "species") return;
  // Enter must never pick a match for what was typed a moment ago.
  target.form.taxon.replaceChildren();
  searching = search(target).catch(() => {});
});

document.addEventListener("keydown", async (event) => {
  if (event.target.id !== "species") return;
  const { form } = event.target;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step && event.key !== "Enter") return;
  event.preventDefault();
  await searching;
  if (step) form.taxon.selectedIndex = (form.taxon.selectedIndex + step + form.taxon.length) % form.taxon.length;
  else form.requestSubmit(form.querySelector("[name=decision]"));
});
