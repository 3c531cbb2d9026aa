// The page as an app, with no laptop.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { InChromium, launch } from "./chromium.js";
import { ROOT, alone, host, reply, run, sample, scratch } from "./club.js";
import { PICKET, RIFLEMAN, SNAP, WALK, snapToVerdict } from "./journeys.js";

const GAMES = ["release-1/window.tablesight", ...[1, 2, 3, 4, 5].map((format) => `game/format-${format}.game`)];

async function savedAsFile(phone) {
  const [download, file] = [await phone.save("Save as a file"), join(scratch(), "from the phone.tablesight")];
  assert.match(download.suggestedFilename(), /\.tablesight$/);
  await download.saveAs(file);
  return file;
}

test("it measures after 15 MB at most, sends nothing, and can be installed", async (t) => {
  const site = await host(t);
  site.edit = (name, bytes) => (name.startsWith("judge") ? new Promise(() => {}) : bytes);
  const phone = await (await launch(t))(site.url);
  const methods = new Set();
  phone.context.on("request", (request) => methods.add(request.method()));
  await snapToVerdict(phone, { waitsForRings: false });
  assert.ok(site.sent.reduce((sum, { bytes }) => sum + bytes, 0) <= 15e6);
  assert.deepEqual([...methods], ["GET"]);
  const { installabilityErrors } = await (await phone.context.newCDPSession(phone.page)).send("Page.getInstallabilityErrors");
  assert.deepEqual(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"), []);
});

test("a game goes from a snap, under a club's rules, to a report and a file that the desktop opens", async (t) => {
  const [phone, rules] = [await alone(t), join(scratch(), "club.toml")];
  await phone.upload("Take a photo", sample("crossroads/photos/01.jpg"));
  await phone.press("25 mm");
  await phone.press("Your club's rules");
  writeFileSync(rules, 'version = 1\ntitle = "Ours"\nunit = "furlongs"');
  await phone.upload("A club's own file", rules);
  await phone.sees("furlongs");
  copyFileSync(join(ROOT, "src/rules/sets/club/example.toml"), rules);
  await phone.upload("A club's own file", rules);
  await phone.until(() => document.querySelector("select").selectedOptions[0].text === "Hedgerow nights");
  await phone.until(() => document.querySelector("#status").hidden);
  await phone.press("Record a whole game");
  await phone.press("Start a game from this photo");
  await phone.press("Sort the bases into squads");
  await phone.isSound();
  await phone.press("Use these squads");
  await phone.tap(RIFLEMAN);
  await phone.press("Squad and arms");
  await phone.press("Arm the whole squad");
  await phone.choose("Weapon", "LMG");
  await phone.isSound();
  await phone.press("Cancel");

  // It is closed before it has looked at the photo.
  await phone.upload("Snap the next picture", sample("crossroads/photos/02.jpg"));
  await phone.press("Saved");
  await phone.reload();
  await phone.press("Game");
  await phone.until(() => document.querySelector("#status").hidden);
  await phone.press("Saved");
  await phone.isSound();
  await phone.press("Write the report");
  await phone.sees("Photo 1 of 2");
  await phone.press("Arrow");
  await phone.swipe([await phone.placeOf(PICKET), await phone.placeOf(RIFLEMAN)]);
  await phone.sees("Delete this mark");
  await phone.page.getByLabel("Your words").fill("The <patrol> set out.");
  await phone.page.getByLabel("Your words").blur();
  await phone.idle();
  await phone.isSound();
  const report = readFileSync(await (await phone.save("Make its report")).path(), "utf8");
  assert.ok(report.includes('<svg class="photo"') && report.includes("The &#60;patrol&#62; set out."));
  await phone.press("Done");
  await phone.press("Saved");
  const file = await savedAsFile(phone);
  const { frames } = reply("replay", file);
  assert.ok(frames.length === 2 && frames[1].units.some((unit) => unit.moved_in > 2), `${frames.length} frames`);
  run("report", file, "-o", `${file}.json`);
  assert.match(readFileSync(`${file}.json`, "utf8"), /Hedgerow nights/);
});

test("a lasso names a squad, and its army is offered in the next game", async (t) => {
  const phone = await alone(t);
  const sortASnap = async () => {
    await phone.sees("Tap the shooter");
    await phone.until(() => document.querySelector("#status").hidden);
    for (const words of ["Record a whole game", "Start a game from this photo", "Sort the bases into squads"]) await phone.press(words);
  };
  const enter = async (field, button, words) => {
    await phone.page.getByLabel(field).fill(words);
    await phone.page.getByRole("button", { name: button }).first().tap();
    await phone.idle();
  };
  await phone.upload("Take a photo", sample("crossroads/photos/01.jpg"));
  await phone.press("25 mm");
  await sortASnap();
  await phone.press("Use these squads");
  await phone.press("Name a squad");
  await phone.swipe([await phone.placeOf([1430, 340]), await phone.placeOf([1640, 660])]);
  await phone.sees(/\d+ bases/);
  await phone.isSound();
  await enter("Squad of Blue", "Name it", "<The> scouts");
  await enter("Blue", "Rename", "Guards");
  await phone.until(async () => {
    const { perform } = await import(new URL("storage.js", location.href).href);
    return new TextDecoder().decode(await perform("get", "armies.json")).includes("<The> scouts");
  });
  for (const words of ["Done", "Saved", "Close it", "Snap"]) await phone.press(words);
  await phone.upload("Take a photo", sample("crossroads/photos/01.jpg"));
  await sortASnap();
  await phone.sees("They look like Guards");
  await phone.press("They are other armies");
  assert.doesNotMatch(await phone.words(), /Guards/);
});

test("the desktop's games of every format open, and come back whole", async (t) => {
  const phone = await alone(t);
  await phone.press("Saved");
  for (const name of GAMES) {
    const file = join(scratch(), "old.game");
    copyFileSync(join(ROOT, "tests/fixtures", name), file);
    await phone.upload("Open a game's file", file);
    await phone.until(() => document.querySelector("#head [aria-pressed]").textContent === "Game");
    await phone.press("Saved");
    assert.deepEqual(reply("replay", await savedAsFile(phone)).frames, reply("replay", file).frames, name);
  }
  await phone.upload("Open a game's file", SNAP.photo);
  await phone.sees("is not a tablesight game");
  const whole = readFileSync(join(ROOT, "tests/fixtures", GAMES[0]));
  await phone.upload("Open a game's file", { name: "cut.game", mimeType: "", buffer: whole.subarray(0, whole.length >> 1) });
  await phone.sees("is damaged");
});

test("what the first page stored opens whole", async (t) => {
  const phone = await alone(t);
  await phone.run(async (stored) => {
    const { perform } = await import(new URL("storage.js", location.href).href);
    for (const [key, base64] of Object.entries(stored)) await perform("put", key, Uint8Array.from(atob(base64), (it) => it.charCodeAt(0)));
  }, JSON.parse(readFileSync(join(ROOT, "tests/fixtures/app/phone-1.json"))));
  await phone.reload();
  await phone.sees("Scale from a 72 x 48 in mat");
  await phone.press("Saved");
  assert.equal(await phone.run(() => document.querySelector("select").selectedOptions[0].text), "Centimetres");
  const original = join(scratch(), "original.game");
  copyFileSync(join(ROOT, "tests/fixtures/game/format-5.game"), original);
  assert.deepEqual(reply("replay", await savedAsFile(phone)), reply("replay", original));
});

test("full storage is said plainly, play goes on, and it is all saved once there is room", async (t) => {
  const phone = await alone(t);
  await phone.press("Try the sample game");
  await phone.sees("Pass to Axis");
  await phone.run(() => {
    window.put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await phone.press("Pass to Axis");
  await phone.sees("this phone's storage is full");
  await phone.press("Pass to Allies");
  await phone.press("Saved");
  await phone.press("Close it");
  await phone.sees("The open game is not all saved");
  await phone.run(() => void (IDBObjectStore.prototype.put = window.put));
  await phone.until(() => document.querySelector("#unsaved").hidden);
  await phone.press("Game");
  await phone.reload();
  await phone.sees("Turn 2, Allies");
});

test("an update, a second tab and a closed one lose nothing", async (t) => {
  const site = await host(t);
  const phone = await (await launch(t))(site.url);
  await phone.press("Try the sample game");
  await phone.press("Pass to Axis");
  const second = await InChromium.open(phone.context, site.url);
  await second.sees("open in another tab");

  site.edit = (_name, bytes) => (bytes.length > 1e5 ? bytes : Buffer.from(bytes.toString("latin1").replace('version: "', 'version: "2').replace("<title>", "<title>New "), "latin1"));
  site.sent = [];
  await phone.page.close();
  await second.sees("Turn 1, Axis");
  await second.until(async () => (await navigator.serviceWorker.getRegistration()).waiting !== null);
  assert.ok(site.sent.every(({ bytes }) => bytes < 1e6), "the large files have not changed");
  site.cut();
  await second.reload();
  await second.until(() => document.title.startsWith("New"));
  await second.sees("Turn 1, Axis");
});

test("a map is cancelled, and a snap outlasts a camera that closes the page", async (t) => {
  const site = await host(t);
  // No map is finished without the judge.
  let release;
  const released = new Promise((resolve) => (release = resolve));
  site.edit = (name, bytes) => (name.startsWith("judge") ? released.then(() => bytes) : bytes);
  const phone = await (await launch(t))(site.url);
  await phone.press("Map this table");
  await phone.upload("Choose photos", WALK);
  await phone.sees("12 photos so far");
  await phone.press("6 × 4 ft");
  await phone.press("Make the map");
  await phone.until(() => document.querySelector("#share").value > 0);
  await phone.press("Cancel");
  await phone.sees("12 photos so far");
  await phone.press("Discard the walk");
  release();

  await phone.upload("Take a photo", SNAP.photo);
  await phone.press("25 mm");
  await phone.sees("Tap the shooter's base");
  await Promise.all([phone.page.waitForEvent("filechooser"), phone.press("New photo")]);
  await phone.reload();
  await phone.sees("while its camera was open");
  await phone.sees("Tap the shooter's base");
});
