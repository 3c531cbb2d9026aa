// What the core sends, as src/panels/block.rs and src/phones/scene.rs make it. This file is only for the type checker.

/** @typedef {[number, number]} Point */

/**
 * @typedef {{ points: Point[], colour: string, opacity: number } & (
 *   | { kind: "line", width: number, dashed: boolean, edged: boolean }
 *   | { kind: "fill" }
 *   | { kind: "disc", radius: number, sign: string | null }
 *   | { kind: "label", text: string, size: number, down: number }
 * )} Shape
 */

/** @typedef {{ picture: number, size: Point, step: number, area: [Point, Point], shapes: Shape[], held: Point[] | null, is_bare: boolean, takes_strokes: boolean }} Scene */

/**
 * @typedef {(
 *   | { kind: "photo", to: string, camera: boolean, many: boolean }
 *   | { kind: "verdict" }
 *   | { kind: "upload", route: string, most_bytes: number }
 *   | { kind: "download", route: string, name: string, doing: string }
 *   | { kind: "text", name: string, text: string }
 * )} InPage
 */

/** @typedef {{ id: number, text: string, is_main: boolean, is_chosen: boolean, repeats: boolean, keys: string[], page: InPage | null }} Control */
/** @typedef {{ sides: number, face: number, success: boolean | null, did: string, whose?: string }} Throw */

/**
 * @typedef {(
 *   | { kind: "text", style: string, text: string, colour: string | null }
 *   | { kind: "figure", figure: string, beside: string, colour: string | null }
 *   | { kind: "buttons" | "pad", controls: Control[] }
 *   | { kind: "choice", label: string, controls: Control[] }
 *   | { kind: "field", label: string, example: string, controls: [Control] }
 *   | { kind: "writing", label: string, text: string, example: string, lines: number, controls: [Control] }
 *   | { kind: "dice", throws: Throw[] }
 *   | { kind: "drawing", title: string, shapes: { points: Point[], colour: string }[] }
 *   | { kind: "card", blocks: Block[] }
 *   | { kind: "fold", title: string, blocks: Block[] }
 * )} Block
 */

/** @typedef {{ scene: Scene | null, head: Block[], body: Block[], foot: Block[] }} Screen */
/** @typedef {{ doing: string, share: number, finds: Point[][] }} Work */

/**
 * @typedef {object} Look
 * @property {number} serial
 * @property {string} tag
 * @property {string} stamp
 * @property {[string, string] | null} status Its words and their colour.
 * @property {[number, string]} notice
 * @property {string | null} unsaved Why the game is not being saved.
 * @property {Work | null} work
 * @property {number} most_bytes
 * @property {Screen} screen
 */

/**
 * @typedef {(
 *   | { kind: "press", control: number, typed: string }
 *   | { kind: "tap", at: Point, reach: number }
 *   | { kind: "drag", by: Point }
 *   | { kind: "stroke", points: Point[], reach: number }
 * )} Gesture
 */

export {};
