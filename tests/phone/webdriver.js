// A phone in WebKit or Firefox, by way of WebDriver. Neither has a touch screen here, so a mouse stands in.

import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Builder, By } from "selenium-webdriver";
import { waitForServer } from "selenium-webdriver/http/util.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { ROOT, scratch } from "./club.js";
import { PATIENCE_MS, Phone } from "./phone.js";

const found = (command) => execSync(command).toString().split("\n")[0];

async function drive(command, options, env, capabilities) {
  const [port, home] = [await findFreePort("127.0.0.1"), scratch()];
  const own = { ...process.env, HOME: home, ...env };
  const server = spawn(command, [`--port=${port}`, "--host=127.0.0.1", ...options], { env: own, stdio: "ignore" });
  await waitForServer(`http://127.0.0.1:${port}`, PATIENCE_MS);
  const driver = await new Builder().usingServer(`http://127.0.0.1:${port}`).withCapabilities(capabilities).build();
  const quit = () => driver.quit().finally(() => server.kill());
  // WebKit never answers a script whose page is loaded again meanwhile.
  await driver.manage().setTimeouts({ script: 5000 });
  await driver.manage().window().setRect({ width: 520, height: 900 });
  return { driver, quit };
}

function opener(driver) {
  return async (url) => {
    await driver.get(url);
    return Object.assign(new Driven(), { driver });
  };
}

export async function firefox(t) {
  const options = { binary: found("command -v firefox-esr || command -v firefox"), args: ["-headless"] };
  const capabilities = { browserName: "firefox", "moz:firefoxOptions": options };
  const { driver, quit } = await drive(join(ROOT, "target/browser-tools/bin/geckodriver"), [], {}, capabilities);
  t.after(quit);
  return opener(driver);
}

export async function webkit(t) {
  const screen = spawn("Xvfb", ["-displayfd", "1", "-nolisten", "tcp"], { stdio: ["ignore", "pipe", "ignore"] });
  const [display] = await once(createInterface(screen.stdout), "line");
  // Safari turns shared memory on for an isolated page, and this port of WebKit must be told to.
  const env = { DISPLAY: `:${display}`, JSC_useSharedArrayBuffer: "1" };
  const options = { binary: found("dpkg -S MiniBrowser | cut -d ' ' -f 2"), args: ["--automation"] };
  const { driver, quit } = await drive("WebKitWebDriver", [], env, { browserName: "MiniBrowser", "webkitgtk:browserOptions": options });
  t.after(() => quit().finally(() => screen.kill()));
  return opener(driver);
}

class Driven extends Phone {
  run(look, ...words) {
    return this.driver.executeScript(`return (${look})(...arguments)`, ...words);
  }

  touch([x, y]) {
    return this.driver.actions().move({ x: Math.round(x), y: Math.round(y), duration: 0 }).press().release().perform();
  }

  /** WebDriver cannot answer the system's dialog, so that is not opened. */
  async give(press, files) {
    await this.run(() => document.querySelectorAll("[type=file]").forEach((input) => (input.click = () => (window.asking = input.id))));
    await press();
    await this.driver.findElement(By.id(await this.run(() => window.asking))).sendKeys([files].flat().join("\n"));
  }

  /** Firefox's driver refreshes by force, which goes round the service worker. */
  async reload() {
    await this.driver.get(await this.driver.getCurrentUrl());
  }
}
