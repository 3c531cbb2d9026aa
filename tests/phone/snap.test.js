import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { sample, serve } from "./club.js";

const PHOTO = sample("snapshot/photo.jpg");
const { clicks, distance_in: trueInches } = JSON.parse(readFileSync(sample("snapshot/truth.json"))).distances[0];

test("a photo goes from the camera to a saved verdict, with no game open", async (t) => {
  const phone = await (await serve(t)).join();
  await phone.upload("Take a photo", PHOTO);
  await phone.sees("How wide are most of the bases?");
  await phone.isSound();
  await phone.press("25 mm");
  await phone.sees("Tap the shooter's base");

  const [[x, y], [toX, toY]] = [await phone.placeOf(clicks[0]), await phone.placeOf(clicks[1])];
  await phone.tapAt([x, y]);
  // After a pinch to twice the size about the target, and a pan, it is found where the fingers left it.
  await phone.swipe([[toX - 20, toY], [toX - 40, toY]], [[toX + 20, toY], [toX + 40, toY]]);
  await phone.swipe([[200, 200], [240, 260]]);
  await phone.tapAt([toX + 40, toY + 60]);
  const [inches, error] = await phone.range();
  assert.ok(Math.abs(inches - trueInches) <= error && error < 1, `${inches} ± ${error}`);

  await phone.choose("Rules", "Simples");
  await phone.sees("chance of a kill");
  await phone.isSound();
  await phone.press("Mend the target's rim");
  await phone.swipe([[180, 260], [180, 200]]);
  await phone.press("Done");
  await phone.sees("chance of a kill");
  const further = (await phone.range())[0] - inches;
  assert.ok(further > 0.1 && further < 1, `the rim moved ${further} in`);

  await phone.page.setViewportSize({ width: 740, height: 360 });
  await phone.isSound();
  await phone.press("Verdict picture");
  const download = phone.page.waitForEvent("download");
  await phone.page.getByRole("link", { name: "Save" }).tap();
  assert.deepEqual([...readFileSync(await (await download).path()).subarray(0, 2)], [0xff, 0xd8]);
  assert.equal(await phone.page.locator("#verdict-picture").evaluate((picture) => picture.decode().then(() => picture.naturalWidth)), 1440);
  await phone.isSound();
});

test("a broken or oversized photo is refused in plain words, and the next one works", async (t) => {
  const phone = await (await serve(t)).join();
  const file = (buffer) => ({ name: "photo.jpg", mimeType: "image/jpeg", buffer });
  await phone.upload("Choose a photo", file(readFileSync(PHOTO).subarray(0, 50_000)));
  await phone.sees("That file is cut short");
  await phone.upload("Choose a photo", file(Buffer.alloc(33 << 20)));
  await phone.sees("That photo is over 32 MB");
  await phone.upload("Choose a photo", PHOTO);
  await phone.sees("How wide are most of the bases?");
  assert.ok(await phone.page.getByRole("alert").isHidden());
  await phone.isSound();
});
