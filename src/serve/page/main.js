// Shows whatever screen the laptop sends, and sends back what the player does. It decides nothing.

/** @import { Control, Gesture, Look, Work } from "./types.js" */

import { Board } from "./board.js";
import { find, make } from "./dom.js";
import * as laptop from "./laptop.js";
import { fill } from "./panel.js";

const RETRY_MS = 1000;
const NOTICE_MS = 6000;
/** Buttons that have just changed ignore a finger that was already on its way: a double tap's, or a second player's. */
const SETTLE_MS = 400;
const SHUT_OUT = [401, 403];

/** @type {(id: string) => HTMLElement} */
const part = (id) => find(id, HTMLElement);
const board = new Board(find("board", HTMLCanvasElement), act);

/** @type {Look | null} */
let shown = null;
/** @type {Pick<Work, "doing" | "share"> | null} The page's own work, which hides the laptop's. */
let sending = null;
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
  const work = sending ?? shown?.work;
  part("work").hidden = !work;
  part("doing").textContent = work?.doing ?? "";
  find("share", HTMLProgressElement).value = work?.share ?? 0;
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
 * @param {() => Promise<Look | void>} request
 * @returns {Promise<void>}
 */
function inTurn(request) {
  document.body.ariaBusy = String(++queued > 0);
  queue = queue
    .then(() => (tell(""), request()))
    .then((look) => look && show(look))
    .catch(fail)
    .finally(() => {
      sending = null;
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
  return inTurn(() => laptop.send(shown?.stamp ?? "", gesture));
}

/**
 * @param {Control} control
 * @param {string} [entered] What stands in its field, or "" for one of a list. A plain button has neither.
 */
function press({ id, page }, entered) {
  const [isButton, typed] = [entered === undefined, entered ?? ""];
  // Its number would mean something else on the screen that is coming.
  if (queued > 0) return;
  if (page?.kind === "photo") choosePhoto(page.to, page.camera, page.many);
  else if (page?.kind === "verdict") inTurn(showVerdict);
  else {
    // What is typed or chosen from a list may take a while, and its block would have been replaced had it changed.
    const stamp = isButton ? touchedStamp : (shown?.stamp ?? "");
    inTurn(() => laptop.send(stamp, { kind: "press", control: id, typed }).finally(settle));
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
 * A page on plain http may not use the camera itself, but a file input may.
 * @param {string} to
 * @param {boolean} camera
 * @param {boolean} many
 */
function choosePhoto(to, camera, many) {
  const input = find(camera ? "camera" : "gallery", HTMLInputElement);
  Object.assign(input, { value: "", multiple: many });
  input.onchange = () => {
    const [photos, most] = [[...(input.files ?? [])], shown?.most_bytes ?? Infinity];
    if (photos.some((photo) => photo.size > most)) return tell(`That photo is over ${most / 2 ** 20} MB; take it at the camera's usual size.`, true);
    inTurn(async () => {
      for (const [done, photo] of photos.entries()) {
        /** @type {(share: number) => void} */
        const sent = (share) => {
          const which = photos.length > 1 ? `photo ${done + 1} of ${photos.length}` : "the photo";
          sending = { doing: `${share < 1 ? "Sending" : "Opening"} ${which}…`, share: (done + share) / photos.length };
          part("panel").scrollTop = 0;
          showWork();
        };
        sent(0);
        show(await laptop.upload(to, photo, sent));
      }
    });
  };
  input.click();
}

async function showVerdict() {
  const [picture, save] = [find("verdict-picture", HTMLImageElement), find("save", HTMLAnchorElement)];
  URL.revokeObjectURL(picture.src);
  picture.src = save.href = URL.createObjectURL(await laptop.verdict());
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
      show(await laptop.look(isLost ? null : shown, waiting));
      if (isLost && part("message").textContent === laptop.NO_ANSWER) tell("The laptop is back. Look whether that was done.");
      isLost = false;
      part("offline").hidden = true;
    } catch (error) {
      const { status, message } = error instanceof laptop.Refusal ? error : { status: 0, message: "" };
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
keepUp();
