// A combo box over the site's list of taxa, which the service worker keeps.

import { nameSearch } from "./name-search.js";

const MOST_OPTIONS = 6;

export function speciesPicker(element, { chosenId, notes, recentIds }) {
  const input = element.querySelector("input");
  const list = element.querySelector("ul");
  const unsure = ["", "", element.dataset.unsure];
  const labelOf = ([, name, common]) => (name && common ? `${common} (${name})` : name || common);
  let [byId, search, options, active, isChosen] = [new Map(), () => [], [], 0, false];

  function setChosen(taxon) {
    isChosen = Boolean(taxon);
    chosenId.value = taxon?.[0] ?? "";
    input.setCustomValidity(taxon ? "" : element.dataset.required);
    if (taxon) input.value = labelOf(taxon);
  }

  function choose(taxon) {
    // A name that the site lacks still helps the expert.
    const guess = taxon === unsure && !isChosen && input.value.trim();
    if (guess) notes.value = `${element.dataset.guess} ${guess}\n${notes.value}`.trim();
    setChosen(taxon);
    setOpen(false);
  }

  function setOpen(isOpen) {
    list.hidden = !isOpen;
    input.ariaExpanded = isOpen;
    if (!isOpen) input.removeAttribute("aria-activedescendant");
  }

  function highlight(index) {
    active = (index + options.length) % options.length;
    [...list.children].forEach((item, at) => (item.ariaSelected = at === active));
    input.setAttribute("aria-activedescendant", list.children[active].id);
  }

  function option(taxon, index) {
    const [, name, common] = taxon;
    const item = Object.assign(document.createElement("li"), { id: `species-${index}`, role: "option" });
    item.append(common, " ", Object.assign(document.createElement("i"), { textContent: name, className: common && "latin" }));
    item.addEventListener("click", () => {
      choose(taxon);
      input.blur();
    });
    return item;
  }

  function suggest() {
    const typed = isChosen ? "" : input.value.trim();
    const recent = [...[chosenId.value, ...recentIds].map((id) => byId.get(id)), ...(byId.size <= MOST_OPTIONS ? byId.values() : [])];
    const found = typed ? search(typed, MOST_OPTIONS) : [...new Set(recent)].filter(Boolean);
    options = [...found.slice(0, MOST_OPTIONS), unsure];
    list.replaceChildren(...options.map(option));
    setOpen(true);
    highlight(isChosen && !chosenId.value ? -1 : 0);
  }

  input.addEventListener("focus", () => {
    input.select();
    suggest();
    // Leaves room for the list above a phone's keyboard.
    if (matchMedia("(pointer: coarse)").matches) element.scrollIntoView();
  });
  input.addEventListener("input", () => {
    setChosen(null);
    suggest();
  });
  input.addEventListener("blur", () => setOpen(false));
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) list.hidden ? suggest() : highlight(active + step);
    else if (event.key === "Enter" && !list.hidden) choose(options[active]);
    else if (event.key === "Escape") setOpen(false);
    else return;
    event.preventDefault();
  });

  const loaded = fetch(element.dataset.taxa).then((reply) => reply.json()).catch(() => ({ taxa: [] })).then(({ taxa }) => {
    byId = new Map(taxa.map((taxon) => [String(taxon[0]), taxon]));
    search = nameSearch(taxa);
    if (!list.hidden) suggest();
  });
  if (!chosenId.value) setChosen(null);
  // On a weak signal, typing starts before this script arrives.
  if (document.activeElement === input) suggest();

  return {
    label: () => input.value,
    // An empty id means "not sure".
    async set(id) {
      await loaded;
      const taxon = id ? byId.get(id) : unsure;
      if (taxon && !input.value) setChosen(taxon);
    },
  };
}
