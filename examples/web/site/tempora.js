// Starts a Tempora program on a page. Copy this file beside your own.

/**
 * Fetches the program's files, and then starts it. Whatever goes wrong is shown on the page.
 *
 * @param {() => unknown} start The default export of wasm-bindgen's module, which calls `main`.
 * @param {string[]} [paths] The files that the program loads, relative to the page.
 * @returns {Promise<void>}
 */
export async function run(start, paths = []) {
  try {
    const files = (globalThis.temporaFiles ??= new Map());
    await Promise.all(paths.map(async (path) => files.set(path.replace(/^(\.\/)+/, ""), await fetchBytes(path))));
    await start();
    if (!document.getElementById("tempora")?.dataset.state) {
      showError("The program ended before it drew anything. `tempora::window::show_errors` would say why.");
    }
  } catch (error) {
    // winit leaves `main` by this exception, and the frames go on.
    if (!String(error).includes("Using exceptions for control flow")) showError(messageOf(error));
  }
}

/** @param {string} path @returns {Promise<Uint8Array>} */
async function fetchBytes(path) {
  try {
    const response = await fetch(path.split("/").map(encodeURIComponent).join("/"));
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    throw new Error(`${path}: it cannot be fetched: ${messageOf(error)}`);
  }
}

/** @param {unknown} error @returns {string} */
function messageOf(error) {
  return error?.message ?? String(error);
}

/** Writes where the stage writes its errors, unless one is there. @param {string} message */
function showError(message) {
  let element = document.getElementById("tempora-error");
  if (!element) {
    element = Object.assign(document.createElement("pre"), { id: "tempora-error", role: "alert" });
    document.body.prepend(element);
  }
  if (element.textContent?.trim()) return;
  console.error(message);
  element.textContent = message;
  document.getElementById("tempora")?.setAttribute("data-state", "failed");
}
