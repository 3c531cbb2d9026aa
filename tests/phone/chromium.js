// Phones in headless Chromium, by way of Playwright.

import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { PATIENCE_MS, Phone } from "./phone.js";

const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic", "--no-proxy-server"];

/** Gives what opens an address on a new phone. */
export async function launch(t) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  const browser = await chromium.launch({ executablePath, args: QUIET });
  t.after(() => browser.close());
  const screen = { viewport: { width: 360, height: 740 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };
  return async (url) => InChromium.open(await browser.newContext(screen), url);
}

export class InChromium extends Phone {
  static async open(context, url) {
    const phone = Object.assign(new InChromium(), { context, page: await context.newPage() });
    phone.page.setDefaultTimeout(PATIENCE_MS);
    phone.page.on("pageerror", (error) => phone.faults.push(error.message));
    phone.page.on("console", (line) => /Content.Security/i.test(line.text()) && phone.faults.push(line.text()));
    phone.page.on("request", (asked) => new URL(asked.url()).origin !== new URL(url).origin && phone.faults.push(asked.url()));
    await phone.page.goto(url, { waitUntil: "commit" });
    return phone;
  }

  run(look, ...words) {
    return this.page.evaluate(`(${look})(...${JSON.stringify(words)})`);
  }

  touch([x, y]) {
    return this.page.touchscreen.tap(x, y);
  }

  async give(press, files) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), press()]);
    await chooser.setFiles(files);
  }

  reload() {
    return this.page.reload({ waitUntil: "commit" });
  }

  /** The file that a press saves. */
  async save(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return download;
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
}
