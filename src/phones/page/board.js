// The picture on its canvas: zoom, pan, and the magnifier.

/** @import { Gesture, Point, Scene, Shape } from "./types.js" */
/** @typedef {{ x: number, y: number, zoom: number }} Viewpoint The pixel at the middle, and points to a pixel. */
/** @typedef {{ image: ImageBitmap, left: number, top: number, step: number }} Layer */

import { download } from "./link.js";
import { around, draw } from "./shapes.js";
import { follow } from "./touch.js";

const FINGERTIP = 20;
const MOST_ZOOM = 16;
/** A sharper part is fetched once the view has rested this long. */
const REST_MS = 150;
const RETRY_MS = 1500;
/** The magnifier shows this many times the rim's own width. */
const AROUND_RIM = 2.4;
const MOST_STROKE_POINTS = 100;

/**
 * @param {Point[]} points
 * @param {string} colour
 * @returns {Shape}
 */
function ring(points, colour) {
  return { kind: "line", points: [...points, ...points.slice(0, 1)], colour, opacity: 1, width: 2, dashed: false, edged: true };
}

/** @type {(wanted: Record<string, number>) => Promise<ImageBitmap>} By its id, and perhaps the part of it. */
const picture = async (wanted) => createImageBitmap(await download("picture", wanted));

/** @type {(point: Point, step: Point, times: number) => Point} */
const plus = ([x, y], [across, down], times) => [x + across * times, y + down * times];

export class Board {
  /** @type {Scene | null} */
  #scene = null;
  /** @type {Point[][]} */
  #finds = [];
  /** @type {Layer | null} */
  #whole = null;
  /** @type {Layer | null} */
  #sharp = null;
  /** Which picture `#whole` is. */
  #loaded = -1;
  /** @type {Viewpoint | null} Null while all the table is shown. */
  #chosen = null;
  /** @type {Viewpoint | null} */
  #beforeMending = null;
  /** @type {Point} How far the held rim has been dragged. */
  #slid = [0, 0];
  /** @type {Point} How much of that is on its way to the core. */
  #sent = [0, 0];
  /** @type {Point[]} The stroke that a finger is drawing. */
  #stroke = [];
  #resting = 0;
  #frame = 0;
  #canvas;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {(gesture: Gesture) => Promise<void>} send
   */
  constructor(canvas, send) {
    this.#canvas = canvas;
    new ResizeObserver(() => this.#moved()).observe(canvas);
    follow(canvas, {
      tap: (at) => {
        // What is under the finger may be the picture before.
        if (this.#loaded !== this.#scene?.picture) return;
        send({ kind: "tap", at: this.#pixel(at), reach: FINGERTIP / this.#viewpoint.zoom });
      },
      drag: (by, to) => {
        if (this.#scene?.takes_strokes) {
          this.#stroke.push(...(this.#stroke.length ? [] : [this.#pixel(plus(to, by, -1))]), this.#pixel(to));
          return this.#redraw();
        }
        if (!this.#scene?.held) return this.#pinch(this.#middle, by, 1);
        const { zoom } = this.#viewpoint;
        this.#slid = plus(this.#slid, by, 1 / zoom);
        this.#redraw();
      },
      pinch: (about, by, factor) => {
        this.#stroke = [];
        this.#pinch(about, by, factor);
      },
      release: async () => {
        if (this.#stroke.length) return this.#sendStroke(send);
        const by = plus(this.#slid, this.#sent, -1);
        if (Math.hypot(...by) < 1e-6) return;
        this.#sent = this.#slid;
        await send({ kind: "drag", by });
        [this.#slid, this.#sent] = [plus(this.#slid, by, -1), plus(this.#sent, by, -1)];
        this.#redraw();
      },
    });
  }

  /**
   * @param {Scene | null} scene
   * @param {Point[][]} finds
   */
  show(scene, finds) {
    const before = this.#scene;
    [this.#scene, this.#finds] = [scene, finds];
    if (scene && scene.picture !== before?.picture) {
      // A fixed camera's next picture keeps the player's zoom, and stands in until the new one has come.
      const isAlike = before?.area.flat().every((along, index) => Math.abs(along - (scene.area.flat()[index] ?? 0)) < 4);
      if (!isAlike || scene.shapes.length === 0) [this.#chosen, this.#whole] = [null, null];
      [this.#sharp, this.#canvas.ariaBusy] = [null, "true"];
      this.#load(scene);
    }
    if (scene?.held && !before?.held) {
      this.#beforeMending = this.#chosen;
      this.#chosen = this.#framing(scene.held, AROUND_RIM);
    } else if (before?.held && !scene?.held) {
      this.#chosen = this.#beforeMending;
    }
    if (Boolean(scene?.held) === Boolean(before?.held)) this.#redraw();
    else this.#moved();
  }

  /** @param {(gesture: Gesture) => Promise<void>} send */
  async #sendStroke(send) {
    const [all, step] = [this.#stroke, Math.ceil(this.#stroke.length / MOST_STROKE_POINTS)];
    const points = all.filter((_, index) => index % step === 0 || index === all.length - 1);
    if (this.#loaded === this.#scene?.picture) await send({ kind: "stroke", points, reach: FINGERTIP / this.#viewpoint.zoom });
    this.#stroke = [];
    this.#redraw();
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.#pinch(this.#middle, [0, 0], factor);
  }

  /** @param {Scene} scene */
  async #load(scene) {
    const image = await picture({ id: scene.picture }).catch(() => null);
    if (scene.picture !== this.#scene?.picture) return;
    if (image) {
      this.#whole?.image.close();
      [this.#whole, this.#loaded] = [{ image, left: 0, top: 0, step: scene.step }, scene.picture];
      this.#moved();
    } else {
      setTimeout(() => this.#load(scene), RETRY_MS);
    }
  }

  /** Fetches the part in view at the photo's own size, if the picture that was sent is too coarse for it. */
  async #sharpen() {
    const scene = this.#scene;
    const [[x, y], [right, bottom]] = [this.#pixel([0, 0]), this.#pixel(this.#room)];
    const [left, top] = [Math.max(0, Math.floor(x)), Math.max(0, Math.floor(y))];
    const [width, height] = [Math.ceil(right) + 1 - left, Math.ceil(bottom) + 1 - top];
    if (!scene || scene.step === 1 || !(this.#viewpoint.zoom * scene.step > 1 && width > 0 && height > 0)) return;
    const image = await picture({ id: scene.picture, left, top, width, height }).catch(() => null);
    if (!image || scene.picture !== this.#scene?.picture) return;
    this.#sharp?.image.close();
    this.#sharp = { image, left, top, step: 1 };
    this.#redraw();
  }

  /** @returns {Point} */
  get #room() {
    return [this.#canvas.clientWidth, this.#canvas.clientHeight];
  }

  /** @returns {Point} */
  get #middle() {
    return [this.#room[0] / 2, this.#room[1] / 2];
  }

  /** @returns {Viewpoint} */
  get #viewpoint() {
    return this.#chosen ?? this.#framing(this.#scene?.area ?? [], 1);
  }

  /**
   * @param {Point[]} points
   * @param {number} margin
   * @returns {Viewpoint}
   */
  #framing(points, margin) {
    const { x, y, width, height } = around(points);
    return { x: x + width / 2, y: y + height / 2, zoom: Math.min(this.#room[0] / width, this.#room[1] / height) / margin };
  }

  /**
   * @param {Point} onScreen
   * @returns {Point}
   */
  #pixel([across, down]) {
    const [{ x, y, zoom }, [middleX, middleY]] = [this.#viewpoint, this.#middle];
    return [x + (across - middleX) / zoom, y + (down - middleY) / zoom];
  }

  /**
   * @param {Point} about
   * @param {Point} by
   * @param {number} factor
   */
  #pinch(about, by, factor) {
    if (!this.#scene) return;
    const { size, area } = this.#scene;
    const [x, y] = this.#pixel([about[0] - by[0], about[1] - by[1]]);
    const zoom = Math.min(this.#viewpoint.zoom * factor, MOST_ZOOM);
    /** @type {(pixel: number, axis: 0 | 1) => number} */
    const centre = (pixel, axis) => Math.max(0, Math.min(pixel - (about[axis] - this.#middle[axis]) / zoom, size[axis]));
    this.#chosen = zoom > this.#framing(area, 1).zoom ? { x: centre(x, 0), y: centre(y, 1), zoom } : null;
    this.#moved();
  }

  #moved() {
    clearTimeout(this.#resting);
    this.#resting = setTimeout(() => this.#sharpen(), REST_MS);
    this.#redraw();
  }

  #redraw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#paint());
  }

  #paint() {
    const [pen, scene, room] = [this.#canvas.getContext("2d"), this.#scene, this.#room];
    if (!pen || !scene) return;
    Object.assign(this.#canvas, { width: room[0] * devicePixelRatio, height: room[1] * devicePixelRatio });
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.imageSmoothingQuality = "high";
    const [[originX, originY], { zoom }] = [this.#pixel([0, 0]), this.#viewpoint];
    /** @type {(pixel: Point) => Point} */
    const onScreen = ([x, y]) => [(x - originX) * zoom, (y - originY) * zoom];
    for (const { image, left, top, step } of [this.#whole, this.#sharp].filter((layer) => layer !== null)) {
      // A pixel's place is that of its centre.
      pen.drawImage(image, ...onScreen([left - 0.5, top - 0.5]), image.width * step * zoom, image.height * step * zoom);
    }
    const held = scene.held ? [ring(scene.held.map((point) => plus(point, this.#slid, 1)), "#56d6ff")] : [];
    const stroke = { ...ring([], "#ffc83d"), points: this.#stroke };
    draw(pen, [...scene.shapes, stroke, ...this.#finds.map((find) => ring(find, "#6ee296")), ...held], onScreen, room);
    this.#canvas.ariaBusy = String(this.#loaded !== scene.picture);
  }
}
