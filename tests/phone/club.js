// A real `tablesight serve` on loopback, and phones at it in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const ROOT = join(import.meta.dirname, "../..");
const PROGRAM = join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "release/tablesight");
const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--no-proxy-server"];
/** It only ends a test that would otherwise hang. */
const PATIENCE_MS = 120_000;

export const sample = (name) => join(ROOT, "samples", name);
export const run = (...words) => execFileSync(PROGRAM, words, { stdio: "pipe" });

export function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "tablesight-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

export async function serve(t, ...words) {
  const env = { ...process.env, XDG_DATA_HOME: scratch(t) };
  const server = spawn(PROGRAM, ["serve", "--listen", "127.0.0.1:0", ...words], { env, stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => server.kill());
  const ended = once(server, "exit").then(([code]) => [`it exited with ${code}`]);
  const [url] = await Promise.race([once(createInterface(server.stdout), "line"), ended]);
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/\?key=[0-9a-f]{32}$/);
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  const browser = await chromium.launch({ executablePath, args: QUIET });
  t.after(() => browser.close());
  return { url, join: (address = url) => Phone.open(browser, address) };
}

class Phone {
  /** Script errors, breaches of the content security policy, and requests to anywhere else. */
  faults = [];

  static async open(browser, url) {
    const phone = new Phone();
    const viewport = { width: 360, height: 740 };
    phone.context = await browser.newContext({ viewport, deviceScaleFactor: 2, isMobile: true, hasTouch: true });
    const page = (phone.page = await phone.context.newPage());
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => phone.faults.push(error.message));
    page.on("console", (line) => /Content.Security/i.test(line.text()) && phone.faults.push(line.text()));
    page.on("request", (asked) => new URL(asked.url()).origin !== new URL(url).origin && phone.faults.push(asked.url()));
    await page.goto(url);
    return phone;
  }

  async sees(words) {
    await this.page.getByText(words).first().waitFor();
  }

  async idle() {
    await this.page.waitForFunction(() => document.body.ariaBusy !== "true");
  }

  async press(name) {
    await this.page.getByRole("button", { name, exact: true }).tap();
    await this.idle();
  }

  async choose(list, label) {
    await this.page.getByRole("combobox", { name: list }).selectOption({ label });
    await this.idle();
  }

  async upload(button, file) {
    const chooser = this.page.waitForEvent("filechooser");
    await this.press(button);
    await (await chooser).setFiles(file);
  }

  /** The range on screen, and its error. */
  async range() {
    return (await this.page.locator(".figure").first().innerText()).match(/[\d.]+/g).map(Number);
  }

  /** Where a pixel of the photo is on the screen, while the whole table is shown. */
  async placeOf([x, y]) {
    await this.page.locator("#board[aria-busy=false]").waitFor();
    const { area } = await this.page.evaluate(async () => {
      const answer = await fetch(`/api/view${location.search}&phone=${localStorage.getItem("phone")}`);
      return (await answer.json()).screen.scene;
    });
    const [[[left, top], [right, bottom]], box] = [area, await this.page.locator("#board").boundingBox()];
    const zoom = Math.min(box.width / (right - left), box.height / (bottom - top));
    return [box.x + box.width / 2 + (x - (left + right) / 2) * zoom, box.y + box.height / 2 + (y - (top + bottom) / 2) * zoom];
  }

  async tapAt([x, y]) {
    const answered = this.page.waitForResponse(/api\/gesture/);
    await this.page.touchscreen.tap(x, y);
    await answered;
    await this.idle();
  }

  async tap(pixel) {
    await this.tapAt(await this.placeOf(pixel));
  }

  /** Each finger goes from its first place to its second. */
  async swipe(...fingers) {
    const screen = await this.context.newCDPSession(this.page);
    const at = (share) => fingers.map(([[x, y], [toX, toY]], id) => ({ id, x: x + share * (toX - x), y: y + share * (toY - y) }));
    await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: at(0) });
    for (const share of [0.5, 1]) await screen.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: at(share) });
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    await this.idle();
  }

  /** Nothing has gone wrong, nothing is cut off at the side, and every control is large enough for a finger. */
  async isSound() {
    const unfit = await this.page.evaluate(() => {
      const controls = [...document.querySelectorAll("button, select, input, summary, a")].filter((it) => it.checkVisibility());
      const fits = ({ width, height, left, right }) => Math.min(width, height) >= 44 && left >= 0 && right <= innerWidth;
      return controls.filter((it) => !fits(it.getBoundingClientRect())).map((it) => it.textContent);
    });
    assert.deepEqual([...this.faults, ...unfit], []);
  }
}
