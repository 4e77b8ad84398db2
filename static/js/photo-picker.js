// Gathers photos from the camera and the gallery into the form's one `photos` input.

import { readExif } from "./exif.js";

// The size that the server keeps. Sending more would only waste a weak signal.
const LONGEST_SIDE = 2048;

async function shrunk(file) {
  // A browser that cannot decode the file leaves that to the server.
  const picture = await createImageBitmap(file).catch(() => null);
  const scale = picture ? LONGEST_SIDE / Math.max(picture.width, picture.height) : 1;
  if (scale >= 1) return file;
  const size = { width: Math.ceil(picture.width * scale), height: Math.ceil(picture.height * scale) };
  const canvas = Object.assign(document.createElement("canvas"), size);
  const context = Object.assign(canvas.getContext("2d"), { fillStyle: "#fff", imageSmoothingQuality: "high" });
  context.fillRect(0, 0, size.width, size.height);
  context.drawImage(picture, 0, 0, size.width, size.height);
  picture.close();
  const blob = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.9));
  return blob ? new File([blob], file.name, { type: blob.type }) : file;
}

export function photoPicker(element, onExif) {
  const tiles = element.querySelector(".tiles");
  const tooMany = element.querySelector("[role=alert]");
  const files = new Set();
  let adding = Promise.resolve();

  function fillInput() {
    const transfer = new DataTransfer();
    for (const file of files) transfer.items.add(file);
    element.querySelector("[name=photos]").files = transfer.files;
  }

  async function addOne(original) {
    tooMany.hidden = tiles.querySelectorAll("li:not(:has(:checked))").length < element.dataset.most;
    if (!tooMany.hidden) return;
    const bytes = await original.arrayBuffer();
    onExif(readExif(bytes));
    const file = await shrunk(new File([bytes], original.name, { type: original.type }));
    const tile = element.querySelector("template").content.firstElementChild.cloneNode(true);
    const preview = Object.assign(tile.querySelector("img"), { src: URL.createObjectURL(file) });
    // Only Safari can draw HEIC.
    preview.onerror = () => preview.replaceWith(Object.assign(document.createElement("small"), { textContent: file.name }));
    tile.querySelector("button").addEventListener("click", () => {
      files.delete(file);
      tile.remove();
      fillInput();
    });
    tiles.append(tile);
    files.add(file);
    fillInput();
  }

  function add(chosen) {
    for (const file of chosen) adding = adding.then(() => addOne(file)).catch(reportError);
  }

  for (const input of element.querySelectorAll(".button input")) {
    input.addEventListener("change", () => {
      add([...input.files]);
      input.value = "";
    });
  }
  return { add, files: () => adding.then(() => [...files]) };
}
