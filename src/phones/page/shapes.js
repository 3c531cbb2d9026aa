// Draws what lies over the picture.

/** @import { Point, Shape } from "./types.js" */
/** @typedef {{ x: number, y: number, width: number, height: number }} Box */
/** @typedef {{ labels: Box[], rims: Box[] }} Crowd */

const DARK = "#0b0e11";
/** The sizes that come are for a laptop's screen. */
const SMALLER = 0.72;
/** A label that finds no room within this many of its own heights is left out until the player zooms in. */
const STEPS_ASIDE = [0, 1, -2, 2];
/** A line that fits in a square of this side is a rim, which labels keep off if they can. */
const RIM_SIDE = 40;

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Shape[]} shapes
 * @param {(pixel: Point) => Point} onScreen
 * @param {Point} room The screen's width and height.
 */
export function draw(pen, shapes, onScreen, room) {
  /** @type {Crowd} */
  const crowd = { labels: [], rims: [] };
  Object.assign(pen, { lineJoin: "round", textAlign: "center", textBaseline: "middle" });
  const labelsLast = [...shapes].sort((a, b) => Number(a.kind === "label") - Number(b.kind === "label"));
  for (const shape of labelsLast) {
    const points = shape.points.map(onScreen);
    const [x, y] = points[0] ?? [0, 0];
    Object.assign(pen, { globalAlpha: shape.opacity, fillStyle: shape.colour });
    pen.beginPath();
    if (shape.kind === "label") {
      label(pen, shape, [x, y], room, crowd);
    } else if (shape.kind === "disc") {
      pen.arc(x, y, 0.6 * shape.radius, 0, 2 * Math.PI);
      pen.fill();
      write(pen, shape.sign ?? "", 0.9 * shape.radius, DARK, [x, y]);
    } else {
      points.forEach((point) => pen.lineTo(...point));
      if (shape.kind === "fill") pen.fill();
      else stroke(pen, shape);
      crowd.rims.push(...[around(points)].filter((box) => Math.max(box.width, box.height) < RIM_SIDE));
    }
  }
  pen.globalAlpha = 1;
}

/**
 * @param {Point[]} points
 * @returns {Box}
 */
export function around(points) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

/**
 * A dark edge keeps a line readable over any mat.
 * @param {CanvasRenderingContext2D} pen
 * @param {Shape & { kind: "line" }} line
 */
function stroke(pen, { width, dashed, edged, colour }) {
  pen.setLineDash(dashed ? [6, 4] : []);
  if (edged) Object.assign(pen, { lineWidth: width * SMALLER + 1.5, strokeStyle: "#000a" }).stroke();
  Object.assign(pen, { lineWidth: width * SMALLER, strokeStyle: colour }).stroke();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {number} size
 * @param {string} colour
 * @param {Point} centre
 */
function write(pen, text, size, colour, centre) {
  Object.assign(pen, { font: `700 ${size}px system-ui, sans-serif`, fillStyle: colour }).fillText(text, ...centre);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Shape & { kind: "label" }} label
 * @param {Point} named
 * @param {Point} room
 * @param {Crowd} crowd
 */
function label(pen, { text, size, down, colour }, [x, y], [across, high], { labels, rims }) {
  if (x < 0 || y < 0 || x > across || y > high) return;
  const shown = Math.max(11, size * SMALLER);
  pen.font = `700 ${shown}px system-ui, sans-serif`;
  const [width, height] = [pen.measureText(text).width + 0.6 * shown, 1.35 * shown];
  /** @type {(step: number) => Box} */
  const plate = (step) => ({
    x: Math.max(0, Math.min(x - width / 2, across - width)),
    y: Math.max(0, Math.min(y + (0.75 * down + 1.05 * step * (down || 1) - 0.5) * height, high - height)),
    width,
    height,
  });
  /** @type {(a: Box, b: Box) => boolean} */
  const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  const free = STEPS_ASIDE.map(plate).filter((box) => !labels.some((other) => overlap(box, other)));
  const place = free.find((box) => !rims.some((rim) => overlap(box, rim))) ?? free[0];
  if (!place) return;
  labels.push(place);
  pen.fillStyle = `${DARK}e0`;
  pen.fillRect(place.x, place.y, width, height);
  write(pen, text, shown, colour, [place.x + width / 2, place.y + height / 2 + 1]);
}
