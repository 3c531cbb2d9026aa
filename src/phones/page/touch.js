// Fingers on an element, as taps, drags and pinches. Places are points from its top left.

/** @import { Point } from "./types.js" */

/** A finger that strays less than this has only tapped. */
const TAP_SLOP = 8;

/**
 * @typedef {object} Touched
 * @property {(at: Point) => void} tap
 * @property {(by: Point, to: Point) => void} drag One finger.
 * @property {(about: Point, by: Point, factor: number) => void} pinch
 * @property {() => void} release The last finger has lifted after a drag or a pinch.
 */

/**
 * @param {Point[]} fingers
 * @returns {{ middle: Point, spread: number }}
 */
function shapeOf([[x, y] = [0, 0], [otherX, otherY] = [x, y]]) {
  return { middle: [(x + otherX) / 2, (y + otherY) / 2], spread: Math.max(1, Math.hypot(otherX - x, otherY - y)) };
}

/**
 * @param {HTMLElement} element
 * @param {Touched} touched
 */
export function follow(element, touched) {
  /** @type {Map<number, Point>} */
  const fingers = new Map();
  let isTap = false;
  let hasPinched = false;
  /** @type {(event: MouseEvent) => Point} */
  const place = (event) => {
    const { left, top } = element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };

  element.onpointerdown = (event) => {
    element.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, place(event));
    isTap = fingers.size === 1;
    hasPinched = !isTap;
  };
  element.onpointermove = (event) => {
    const [from, to] = [fingers.get(event.pointerId), place(event)];
    if (!from || (isTap && Math.hypot(to[0] - from[0], to[1] - from[1]) < TAP_SLOP)) return;
    isTap = false;
    const before = shapeOf([...fingers.values()]);
    const now = shapeOf([...fingers.set(event.pointerId, to).values()]);
    /** @type {Point} */
    const by = [now.middle[0] - before.middle[0], now.middle[1] - before.middle[1]];
    // The finger that is last to leave a pinch must not nudge a rim.
    if (hasPinched) touched.pinch(now.middle, by, now.spread / before.spread);
    else touched.drag(by, to);
  };
  element.onpointerup = element.onpointercancel = (event) => {
    const at = fingers.get(event.pointerId);
    fingers.delete(event.pointerId);
    if (!at || fingers.size > 0) return;
    if (isTap && event.type === "pointerup") touched.tap(at);
    else touched.release();
  };
  // Or Chromium takes a quick drag for a fling, and spends the next tap on stopping it.
  element.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });
  element.onwheel = (event) => {
    event.preventDefault();
    touched.pinch(place(event), [0, 0], Math.exp(-event.deltaY / 400));
  };
}
