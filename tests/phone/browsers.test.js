import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "./chromium.js";
import { alone, laptop } from "./club.js";
import { reloadInMidGame, snapToVerdict, walkToRolledShot } from "./journeys.js";
import { firefox, webkit } from "./webdriver.js";

for (const [name, browser] of Object.entries({ Chromium: launch, WebKit: webkit, Firefox: firefox })) {
  test(`${name} with no laptop or network snaps, maps, plays, and loses nothing to a reload`, async (t) => {
    const phone = await alone(t, browser);
    await snapToVerdict(phone);
    await phone.press("Done");
    await walkToRolledShot(phone, () => phone.reload());
    await phone.press("Game");
    await phone.press("Saved");
    await phone.press("Try the sample game");
    await reloadInMidGame(phone);
  });

  test(`${name} plays and snaps at a laptop whose address is no secure context`, async (t) => {
    // It is still loopback, but no browser takes it for that.
    const phone = await (await browser(t))((await laptop(t, "--demo")).replace("127.0.0.1", "[::ffff:127.0.0.1]"));
    await phone.press("Allies");
    assert.equal(await phone.run(() => isSecureContext), false);
    await reloadInMidGame(phone);
    await phone.press("Snap");
    await snapToVerdict(phone);
  });
}
