// What a player does at a phone, in any browser. Each browser's own class has `run`, `touch`, `give` and `reload`.

import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";

/** It only ends a test that would otherwise hang. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 180_000);

export class Phone {
  /** Script errors, breaches of the content security policy, and requests to anywhere else. */
  faults = [];

  /** Gives the first answer of the page's that is true. One that is loading itself again gives none. */
  async until(look, ...words) {
    for (const began = Date.now(); Date.now() - began < PATIENCE_MS; await pause(25)) {
      const answer = await this.run(look, ...words).catch(() => null);
      if (answer) return answer;
      const halt = await this.run(() => document.querySelector(".halt button")?.parentNode.innerText).catch(() => null);
      assert.ok(!halt, halt);
    }
    assert.fail(`${words} never came, in: ${await this.words()}`);
  }

  words() {
    return this.run(() => document.body.innerText);
  }

  async sees(words) {
    const pattern = words.source ?? words.replace(/[^\w ]/g, (letter) => (letter < "~" ? `\\${letter}` : letter));
    await this.until((it) => new RegExp(it).test(document.body.innerText), pattern);
  }

  async idle() {
    await this.until(() => document.body.ariaBusy !== "true");
  }

  /** A button, a link or a fold. */
  async press(name) {
    const place = await this.until((words) => {
      const control = [...document.querySelectorAll("button, a, summary")].find((it) => it.textContent === words && it.checkVisibility());
      control?.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = control?.getBoundingClientRect() ?? {};
      const middle = [x + width / 2, y + height / 2];
      return control && document.body.ariaBusy !== "true" && document.elementFromPoint(...middle) === control && middle;
    }, name);
    await this.tapAt(place);
  }

  async choose(list, label) {
    await this.until((list, label) => {
      const select = [...document.querySelectorAll("select")].find((it) => it.ariaLabel.startsWith(list) && it.checkVisibility());
      const index = [...(select?.options ?? [])].findIndex((it) => it.text === label);
      return index >= 0 && Object.assign(select, { selectedIndex: index }).dispatchEvent(new Event("change"));
    }, list, label);
    await this.idle();
  }

  /** The range on screen, and its error. */
  async range() {
    return (await this.until(() => document.querySelector(".figure")?.innerText)).match(/[\d.]+/g).map(Number);
  }

  /** Where a pixel of the photo is on the screen, while the whole table is shown. */
  placeOf(pixel) {
    return this.until(async ([x, y]) => {
      const board = document.querySelector("#board[aria-busy=false]");
      if (!board) return null;
      const { look } = window.link ?? (await import(new URL("link.js", location.href).href));
      const { screen } = await look(null, new AbortController());
      const [[[left, top], [right, bottom]], box] = [screen.scene.area, board.getBoundingClientRect()];
      const zoom = Math.min(box.width / (right - left), box.height / (bottom - top));
      return [box.x + box.width / 2 + (x - (left + right) / 2) * zoom, box.y + box.height / 2 + (y - (top + bottom) / 2) * zoom];
    }, pixel);
  }

  async tapAt(place) {
    await this.touch(place);
    await this.idle();
  }

  async tap(pixel) {
    await this.tapAt(await this.placeOf(pixel));
  }

  async upload(button, files) {
    await this.give(() => this.press(button), files);
  }

  /** Nothing has gone wrong, nothing is cut off at the side, and every control is large enough for a finger. */
  async isSound() {
    const unfit = await this.run(() => {
      const controls = [...document.querySelectorAll("button, select, input, summary, a")].filter((it) => it.checkVisibility());
      const fits = ({ width, height, left, right }) => Math.min(width, height) >= 44 && left >= 0 && right <= innerWidth;
      return controls.filter((it) => !fits(it.getBoundingClientRect())).map((it) => it.textContent);
    });
    assert.deepEqual([...this.faults, ...unfit], []);
  }
}
