// Blocks as elements.

/** @import { Block, Control, Point, Throw } from "./types.js" */
/** @typedef {(control: Control, typed?: string) => void} Press */

import { make } from "./dom.js";

/**
 * Replaces what is in `parent`, and keeps what the player had opened or was typing there.
 * @param {HTMLElement} parent
 * @param {Block[]} blocks
 * @param {Press} press
 */
export function fill(parent, blocks, press) {
  const opened = [...parent.querySelectorAll("details")].filter((fold) => fold.open).map((fold) => fold.title);
  const typing = fieldsIn(parent).find((input) => input === document.activeElement);
  parent.replaceChildren(...blocks.map((block) => element(block, press)));
  for (const fold of parent.querySelectorAll("details")) fold.open = opened.includes(fold.title);
  const same = fieldsIn(parent).find((input) => input.name === typing?.name);
  if (same && typing) {
    same.value = typing.value;
    same.focus();
  }
}

/**
 * @param {HTMLElement} parent
 * @returns {(HTMLInputElement | HTMLTextAreaElement)[]}
 */
function fieldsIn(parent) {
  return [...parent.querySelectorAll("input"), ...parent.querySelectorAll("textarea")];
}

/**
 * @param {Block} block
 * @param {Press} press
 * @returns {HTMLElement}
 */
function element(block, press) {
  switch (block.kind) {
    case "text":
      return inked(make(block.style === "heading" ? "h2" : "p", block.style, block.text), block.colour);
    case "figure":
      return make("div", "figure", inked(make("b", "", block.figure), block.colour), make("p", "", block.beside));
    case "buttons":
    case "pad":
      return make("div", block.kind, ...block.controls.map((control) => button(control, () => press(control))));
    case "choice":
      return choice(block.label, block.controls, press);
    case "field":
      return field(block.label, block.example, block.controls[0], press);
    case "writing": {
      const { label, text, example, lines, controls } = block;
      const area = Object.assign(make("textarea", ""), { name: label, value: text, placeholder: example, rows: lines, ariaLabel: label });
      area.onblur = () => area.value !== text && area.isConnected && press(controls[0], area.value);
      return make("label", "writing", make("span", "note", label), area);
    }
    case "dice":
      return make("div", "dice", ...block.throws.map(die));
    case "drawing":
      return drawing(block.title, block.shapes);
    case "card":
      return make("div", "card", ...block.blocks.map((inner) => element(inner, press)));
    case "fold": {
      const folded = make("div", "folded", ...block.blocks.map((inner) => element(inner, press)));
      return Object.assign(make("details", "", make("summary", "", block.title), folded), { title: block.title });
    }
  }
}

/**
 * @param {HTMLElement} words
 * @param {string | null} colour
 * @returns {HTMLElement}
 */
function inked(words, colour) {
  words.style.color = colour ?? "";
  return words;
}

/**
 * @param {Control} control
 * @param {() => void} onPress
 * @returns {HTMLElement}
 */
function button(control, onPress) {
  const made = make("button", control.is_main ? "main" : "", control.text);
  if (control.is_chosen) made.setAttribute("aria-pressed", "true");
  made.classList.toggle("repeats", control.repeats);
  made.dataset.keys = JSON.stringify(control.is_main ? [...control.keys, "Enter"] : control.keys);
  made.onclick = onPress;
  return made;
}

/**
 * @param {string} label
 * @param {Control[]} controls
 * @param {Press} press
 * @returns {HTMLElement}
 */
function choice(label, controls, press) {
  const list = make("select", "", ...controls.map((control) => new Option(control.text)));
  const shown = (list.selectedIndex = controls.findIndex((control) => control.is_chosen));
  list.onchange = () => {
    const chosen = controls[list.selectedIndex];
    // Only the core's answer changes what the list says.
    list.selectedIndex = shown;
    if (chosen && list.isConnected) press(chosen, "");
  };
  list.ariaLabel = label;
  return make("div", "row", make("span", "", label), list);
}

/**
 * @param {string} label
 * @param {string} example
 * @param {Control} control
 * @param {Press} press
 * @returns {HTMLElement}
 */
function field(label, example, control, press) {
  const input = Object.assign(make("input", ""), { name: label, placeholder: example, ariaLabel: label, autocomplete: "off" });
  const submit = () => {
    input.blur();
    press(control, input.value);
  };
  input.onkeydown = (event) => {
    if (event.key === "Enter") submit();
  };
  return make("div", "row", make("span", "", label), input, button(control, submit));
}

/**
 * @param {string} title
 * @param {{ points: Point[], colour: string }[]} shapes
 * @returns {HTMLElement}
 */
function drawing(title, shapes) {
  const [width, height] = [1000, 200];
  const canvas = Object.assign(make("canvas", "drawing"), { width, height, role: "img", ariaLabel: title });
  const pen = canvas.getContext("2d");
  if (!pen) return canvas;
  for (const { points, colour } of shapes) {
    const path = new Path2D(`M${points.map(([x, y]) => `${x * width} ${y * height}`).join("L")}Z`);
    Object.assign(pen, { fillStyle: colour, strokeStyle: colour, lineWidth: 4 }).fill(path);
    pen.stroke(path);
  }
  return canvas;
}

/**
 * @param {Throw} thrown
 * @returns {HTMLElement}
 */
function die({ sides, face, success, did, whose }) {
  const fate = success === null ? "" : success ? "success" : "failure";
  const counted = success ? "+" : "–";
  const shown = make("b", `die ${fate}`, sides === 360 ? `${face}°` : String(face || counted));
  shown.title = did;
  return make("span", "", shown, whose ?? "");
}
