import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "./chromium.js";
import { alone, laptop, serve } from "./club.js";
import { reloadInMidGame, snapToVerdict, walkToRolledShot } from "./journeys.js";
import { PATIENCE_MS } from "./phone.js";
import { firefox, webkit } from "./webdriver.js";

/** A driver that hangs would otherwise hold up every test after it. */
const LIMIT = { timeout: 2 * PATIENCE_MS };
let native;

async function nativeRanges(t) {
  const phone = await (await serve(t)).join();
  return { snap: await snapToVerdict(phone), mapped: await walkToRolledShot(phone) };
}

function agree(inches, expected) {
  // Each is shown in hundredths.
  assert.ok(Math.abs(Math.round(100 * (inches - expected))) <= 2, `${inches} for ${expected}`);
}

for (const [name, browser] of Object.entries({ Chromium: launch, WebKit: webkit, Firefox: firefox })) {
  test(`${name} with no laptop or network snaps, maps, plays, and loses nothing to a reload`, LIMIT, async (t) => {
    native ??= await nativeRanges(t);
    const phone = await alone(t, browser);
    agree(await snapToVerdict(phone), native.snap);
    agree(await walkToRolledShot(phone, () => phone.reload()), native.mapped);
    await phone.press("Game");
    await phone.press("Saved");
    await phone.press("Try the sample game");
    await reloadInMidGame(phone);
  });

  test(`${name} plays and snaps at a laptop whose address is no secure context`, LIMIT, async (t) => {
    native ??= await nativeRanges(t);
    // It is still loopback, but no browser takes it for that.
    const phone = await (await browser(t))((await laptop(t, "--demo")).replace("127.0.0.1", "[::ffff:127.0.0.1]"));
    await phone.press("Allies");
    assert.equal(await phone.run(() => isSecureContext), false);
    await reloadInMidGame(phone);
    await phone.press("Snap");
    agree(await snapToVerdict(phone), native.snap);
  });
}
