// Shows whatever screen the core sends, and sends back what the player does. It decides nothing.

/** @import { Control, Gesture, Look } from "./types.js" */

import { Board } from "./board.js";
import { find, make } from "./dom.js";
import * as link from "./link.js";
import { fill } from "./panel.js";

const RETRY_MS = 1000;
const NOTICE_MS = 6000;
/** Buttons that have just changed ignore a finger that was already on its way: a double tap's, or a second player's. */
const SETTLE_MS = 400;
const SHUT_OUT = [401, 403];
/** A press that takes longer says that it is being worked on. */
const SLOW_MS = 700;
// Kept for this tab, since a phone that is short of memory closes the page behind its camera.
const [AT_THE_CAMERA, CAMERA_FAILED] = ["at the camera", "camera failed"];

/** @type {(id: string) => HTMLElement} */
const part = (id) => find(id, HTMLElement);
const board = new Board(find("board", HTMLCanvasElement), act);

/** @type {Look | null} */
let shown = null;
/** @type {{ doing: string, share: number | null } | null} The page's own work, which hides the core's. */
let sending = null;
let stop = new AbortController();
/** The address of the last file that was saved. */
let saved = "";
/** Gestures go one at a time. */
let queue = Promise.resolve();
let queued = 0;
let waiting = new AbortController();
let messageTimer = 0;
let settleTimer = 0;
/** Of the screen that was showing when the latest finger or key came down. */
let touchedStamp = "";

/**
 * A failure stays until it is tapped, or the next thing works.
 * @param {string} words
 * @param {boolean} [isFailure]
 */
function tell(words, isFailure = false) {
  Object.assign(part("message"), { textContent: words, hidden: !words, className: isFailure ? "failure" : "" });
  clearTimeout(messageTimer);
  if (words && !isFailure) messageTimer = setTimeout(tell, NOTICE_MS, "");
}

/** @param {unknown} error */
function fail(error) {
  tell(error instanceof Error ? error.message : String(error), true);
}

function showWork() {
  const now = sending ?? shown?.work;
  part("work").hidden = !now;
  part("doing").textContent = now?.doing ?? "";
  if (typeof now?.share === "number") find("share", HTMLProgressElement).value = now.share;
  else part("share").removeAttribute("value");
}

/**
 * @param {string} doing
 * @param {number | null} share Null if it is not known.
 * @param {boolean} canStop
 */
function beginWork(doing, share, canStop) {
  sending = { doing, share };
  part("stop").hidden = !canStop;
  part("panel").scrollTop = 0;
  showWork();
}

function settle() {
  document.body.classList.add("settling");
  clearTimeout(settleTimer);
  settleTimer = setTimeout(() => document.body.classList.remove("settling"), SETTLE_MS);
}

/** @param {Look} look */
function show(look) {
  const before = shown;
  if (before && look.serial < before.serial) return;
  shown = look;
  const { screen, status, notice, unsaved, work } = look;
  const [width, height] = screen.scene?.size ?? [0, 0];
  const isBare = screen.scene?.is_bare && !work;
  Object.assign(part("table"), { hidden: !screen.scene, className: isBare ? "bare" : height > width ? "upright" : "" });
  for (const name of /** @type {const} */ (["head", "body", "foot"])) {
    // An unchanged list stays as it is, so that it is not closed under the player's finger.
    if (JSON.stringify(screen[name]) === JSON.stringify(before?.screen[name])) continue;
    fill(part(name), screen[name], press);
    settle();
  }
  if (JSON.stringify(screen.body[0]) !== JSON.stringify(before?.screen.body[0])) part("panel").scrollTop = 0;
  board.show(screen.scene, work?.finds ?? []);
  Object.assign(part("status"), { hidden: !status, textContent: status?.[0] }).style.color = status?.[1] ?? "";
  Object.assign(part("unsaved"), { hidden: !unsaved, textContent: unsaved });
  if (before && notice[0] !== before.notice[0]) tell(notice[1]);
  showWork();
}

/**
 * @param {(stopped: AbortSignal) => Promise<Look | void>} request
 * @returns {Promise<void>}
 */
function inTurn(request) {
  document.body.ariaBusy = String(++queued > 0);
  let slowTimer = 0;
  queue = queue
    .then(() => {
      tell("");
      slowTimer = setTimeout(() => sending ?? beginWork("Working…", null, false), SLOW_MS);
      return request((stop = new AbortController()).signal);
    })
    .then((look) => look && show(look))
    .catch(fail)
    .finally(() => {
      clearTimeout(slowTimer);
      sending = null;
      part("stop").hidden = true;
      showWork();
      document.body.ariaBusy = String(--queued > 0);
    });
  return queue;
}

/**
 * @param {Gesture} gesture
 * @returns {Promise<void>}
 */
function act(gesture) {
  return inTurn(() => link.send(shown?.stamp ?? "", gesture));
}

/**
 * @param {Control} control
 * @param {string} [entered] What stands in its field, or "" for one of a list. A plain button has neither.
 */
function press({ id, page }, entered) {
  const [isButton, typed] = [entered === undefined, entered ?? ""];
  // Its number would mean something else on the screen that is coming.
  if (queued > 0) return;
  if (page?.kind === "photo") choosePhoto(page);
  else if (page?.kind === "upload") choose("other", false, page.most_bytes, { route: page.route, query: {}, noun: "file", cure: "choose another" });
  else if (page?.kind === "download") inTurn((stopped) => save(page, stopped));
  else if (page?.kind === "text") offer(page.text, page.name);
  else if (page?.kind === "verdict") inTurn(showVerdict);
  else {
    // What is typed or chosen from a list may take a while, and its block would have been replaced had it changed.
    const stamp = isButton ? touchedStamp : (shown?.stamp ?? "");
    inTurn(() => link.send(stamp, { kind: "press", control: id, typed }).finally(settle));
  }
}

/** @param {KeyboardEvent} event */
function pressByKey(event) {
  touchedStamp = shown?.stamp ?? "";
  if (event.target !== document.body || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const button = [...document.querySelectorAll("button")].find((it) => JSON.parse(it.dataset.keys ?? "[]").includes(event.key));
  if (button) event.preventDefault();
  button?.click();
}

/**
 * @param {string} id Of a file input.
 * @param {boolean} many
 * @param {number} mostBytes
 * @param {{ route: string, query: Record<string, string>, noun: string, cure: string }} errand
 */
function choose(id, many, mostBytes, { route, query, noun, cure }) {
  const input = find(id, HTMLInputElement);
  Object.assign(input, { value: "", multiple: many });
  input.oncancel = () => sessionStorage.removeItem(AT_THE_CAMERA);
  input.onchange = () => {
    sessionStorage.removeItem(AT_THE_CAMERA);
    const files = [...(input.files ?? [])];
    if (files.some((file) => file.size > mostBytes)) return tell(`That ${noun} is over ${mostBytes / 2 ** 20} MB; ${cure}.`, true);
    inTurn(async (stopped) => {
      for (const [done, file] of files.entries()) {
        /** @type {(share: number) => void} */
        const sent = (share) => {
          const which = files.length > 1 ? `${noun} ${done + 1} of ${files.length}` : `the ${noun}`;
          beginWork(`${share < 1 ? "Sending" : "Opening"} ${which}…`, (done + share) / files.length, done + 1 < files.length);
        };
        if (stopped.aborted) return;
        sent(0);
        show(await link.upload(route, query, file, sent));
      }
    });
  };
  input.click();
}

/**
 * A page on plain http may not use the camera itself, but a file input may.
 * @param {{ to: string, camera: boolean, many: boolean }} wanted
 */
function choosePhoto({ to, camera, many }) {
  const isCamera = camera && !sessionStorage.getItem(CAMERA_FAILED);
  if (isCamera) sessionStorage.setItem(AT_THE_CAMERA, "yes");
  const errand = { route: "photo", query: { to }, noun: "photo", cure: "take it at the camera's usual size" };
  choose(isCamera ? "camera" : "gallery", many, shown?.most_bytes ?? Infinity, errand);
}

/**
 * @param {{ route: string, name: string, doing: string }} wanted
 * @param {AbortSignal} stopped
 */
async function save({ route, name, doing }, stopped) {
  beginWork(doing, null, true);
  const cancelled = new Promise((resolve) => stopped.addEventListener("abort", () => resolve(null)));
  const file = await Promise.race([link.download(route), cancelled]);
  if (file) offer(file, name);
}

/**
 * @param {BlobPart} file
 * @param {string} name
 */
function offer(file, name) {
  URL.revokeObjectURL(saved);
  saved = URL.createObjectURL(new Blob([file], { type: "application/octet-stream" }));
  Object.assign(make("a", ""), { href: saved, download: name }).click();
}

async function showVerdict() {
  const [picture, save, reader] = [find("verdict-picture", HTMLImageElement), find("save", HTMLAnchorElement), new FileReader()];
  // Safari shares a picture only from a data: address, and a dead link from any other.
  reader.readAsDataURL(new Blob([await link.download("verdict")], { type: "image/jpeg" }));
  await new Promise((resolve) => (reader.onloadend = resolve));
  picture.src = save.href = String(reader.result);
  find("verdict", HTMLDialogElement).showModal();
  // So that Back closes the picture, and does not leave the page.
  history.pushState("verdict", "");
}

/** @param {string} words */
function shutOut(words) {
  shown = null;
  for (const name of ["head", "foot"]) part(name).replaceChildren();
  part("body").replaceChildren(make("h2", "heading", "Not joined"), make("p", "", words));
  part("table").hidden = true;
  showWork();
}

async function keepUp() {
  let isLost = false;
  for (;;) {
    waiting = new AbortController();
    try {
      // After a break the laptop is asked to answer at once, and not at the next change.
      show(await link.look(isLost ? null : shown, waiting));
      if (isLost && part("message").textContent === link.NO_ANSWER) tell("The laptop is back. Look whether that was done.");
      isLost = false;
      part("offline").hidden = true;
    } catch (error) {
      const { status = 0, message } = /** @type {Error & { status?: number }} */ (error);
      part("offline").hidden = status !== 0 || (waiting.signal.aborted && !isLost);
      isLost = true;
      if (status !== 0) shutOut(message);
      if (SHUT_OUT.includes(status)) return;
      if (!waiting.signal.aborted) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

// A phone that has slept may hold a connection that is long dead.
document.addEventListener("visibilitychange", () => waiting.abort());
window.addEventListener("online", () => waiting.abort());
window.addEventListener("offline", () => waiting.abort());
window.addEventListener("pointerdown", () => (touchedStamp = shown?.stamp ?? ""), { capture: true });
window.addEventListener("keydown", pressByKey);
window.addEventListener("popstate", () => find("verdict", HTMLDialogElement).close());
part("verdict").onclose = () => history.state === "verdict" && history.back();
part("message").onclick = () => tell("");
part("close").onclick = () => find("verdict", HTMLDialogElement).close();
part("zoom-in").onclick = () => board.zoomBy(1.8);
part("zoom-out").onclick = () => board.zoomBy(1 / 1.8);
part("stop").onclick = () => stop.abort();
if (sessionStorage.getItem(AT_THE_CAMERA)) {
  sessionStorage.removeItem(AT_THE_CAMERA);
  sessionStorage.setItem(CAMERA_FAILED, "yes");
  tell("The phone closed this page while its camera was open, and that photo was lost. Take it with the camera's own app, then choose it here.", true);
}
keepUp();
