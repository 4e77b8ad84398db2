import "./shortcuts.js";

document.getElementById("all")?.addEventListener("change", ({ target }) => {
  for (const box of document.querySelectorAll("[name=seen]")) box.checked = target.checked;
});
