// Switches between the programs, and hands dropped files to the player.
//
// A program never returns, so each runs in a frame of its own, and stops when that is removed.

const MOST_BYTES = 2 ** 30;

const links = [...document.querySelectorAll("nav a")];
const picker = document.querySelector("#drop input");
const adapter = document.getElementById("adapter");

/** @param {string} program @param {Promise<[string, ArrayBuffer][]>} [dropped] */
function show(program, dropped) {
  for (const link of links) link.ariaCurrent = link.hash === `#${program}` ? "page" : null;
  for (const caption of document.querySelectorAll("[data-program]")) caption.hidden = caption.dataset.program !== program;
  adapter.textContent = "";

  const frame = Object.assign(document.createElement("iframe"), { src: `stage.html?program=${program}`, title: program, dropped });
  frame.addEventListener("load", () => {
    acceptDrops(frame.contentWindow);
    const canvas = frame.contentDocument.getElementById("tempora");
    const showAdapter = () => (adapter.textContent = canvas.dataset.adapter ?? "");
    new MutationObserver(showAdapter).observe(canvas, { attributeFilter: ["data-adapter"] });
    showAdapter();
  });
  document.getElementById("screen").replaceChildren(frame);
}

function showChosen() {
  show((links.find((link) => link.hash === location.hash) ?? links[0]).hash.slice(1));
}

/** @param {Promise<[string, File][]>} files */
async function play(files) {
  const contents = files.then(read);
  // Files that were dropped on the old frame can be read only while it lasts. The new one shows any error.
  await Promise.allSettled([contents]);
  history.replaceState(null, "", "#player");
  show("player", contents);
}

/** @param {[string, File][]} files @returns {Promise<[string, ArrayBuffer][]>} */
async function read(files) {
  if (files.reduce((bytes, [, file]) => bytes + file.size, 0) > MOST_BYTES) throw new Error("the files are over the limit of 1 GiB");
  return Promise.all(files.map(async ([path, file]) => [path, await file.arrayBuffer()]));
}

/** @param {Window} target */
function acceptDrops(target) {
  target.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  target.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
  target.addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dragging");
    // The items are gone once this listener returns.
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (entries.length > 0) play(filesIn(entries));
  });
}

/**
 * The files among these and in their folders, each with its path. Hidden ones are left out.
 * @param {FileSystemEntry[]} entries @returns {Promise<[string, File][]>}
 */
async function filesIn(entries) {
  const files = [];
  for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
    if (entry.isFile) {
      files.push([entry.fullPath.slice(1), await new Promise((...settle) => entry.file(...settle))]);
      continue;
    }
    // A folder's entries come a hundred at a time.
    const reader = entry.createReader();
    const next = () => new Promise((...settle) => reader.readEntries(...settle));
    for (let batch = await next(); batch.length > 0; batch = await next()) files.push(...(await filesIn(batch)));
  }
  return files;
}

document.querySelector("#drop button").addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  play(Promise.resolve([...picker.files].map((file) => [file.name, file])));
  // Otherwise the same files, once edited, could not be chosen again.
  picker.value = "";
});
acceptDrops(window);
addEventListener("hashchange", showChosen);
showChosen();
