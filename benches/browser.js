// Times the page with no laptop beside the same page served by the native program, in one Chromium.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { launch } from "../tests/phone/chromium.js";
import { alone, laptop, scratch } from "../tests/phone/club.js";
import { ON_THE_MAP, SNAP, WALK } from "../tests/phone/journeys.js";

const TRIES = Number(process.env.TRIES ?? 3);
/** The samples are 1600 x 1200. */
const TO_12_MP = 2.5;

/** What the tests' helpers need of a test. */
function scope() {
  const steps = [];
  return { after: (step) => steps.unshift(step), end: () => Promise.all(steps.map((step) => step())) };
}

async function enlarged(phone, { photo, ends }) {
  const bytes = readFileSync(photo, "base64");
  const jpeg = await phone.run(async (bytes, times) => {
    const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(bytes), (letter) => letter.charCodeAt(0))]));
    const canvas = Object.assign(document.createElement("canvas"), { width: picture.width * times, height: picture.height * times });
    canvas.getContext("2d").drawImage(picture, 0, 0, canvas.width, canvas.height);
    return canvas.toDataURL("image/jpeg", 0.9).split(",")[1];
  }, bytes, TO_12_MP);
  const file = join(scratch(), "12 MP.jpg");
  writeFileSync(file, jpeg, "base64");
  return { photo: file, ends: ends.map((end) => end.map((along) => along * TO_12_MP)) };
}

async function timed(work) {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

async function toVerdict(phone, { photo, ends }, size) {
  const seconds = await timed(async () => {
    await phone.upload("Take a photo", photo);
    if (size) await phone.press(size);
    await phone.sees("Tap the shooter's base");
    for (const end of ends) await phone.tap(end);
    await phone.press("Verdict picture");
    await phone.until(() => document.querySelector("dialog[open]") !== null);
  });
  await phone.press("Close");
  await phone.press("Done");
  await phone.until(() => document.querySelector("#status").hidden);
  return seconds;
}

async function evening(open) {
  const test = scope();
  const phone = await open(test);
  // A player waits out the pause that guards against a double tap, and the work does not.
  await phone.run(() => new MutationObserver(() => document.body.classList.contains("settling") && document.body.classList.remove("settling")).observe(document.body, { attributes: true }));
  await phone.run(() => new PerformanceObserver((tasks) => (window.frozen = Math.max(window.frozen ?? 0, ...tasks.getEntries().map((it) => it.duration)))).observe({ type: "longtask" }));
  const [lone, placed] = [await enlarged(phone, SNAP), await enlarged(phone, ON_THE_MAP)];
  await phone.run(() => (window.frozen = 0));
  const times = { "12 MP from choosing to verdict": await toVerdict(phone, lone, "25 mm") };
  await phone.press("Map this table");
  times["A walk of 12 from choosing to its map"] = await timed(async () => {
    await phone.upload("Choose photos", WALK);
    await phone.sees("12 photos so far");
    await phone.press("6 × 4 ft");
    await phone.press("Make the map");
    await phone.sees("Use this map");
  });
  await phone.press("Use this map");
  await phone.sees("The table is mapped");
  times["12 MP to verdict on it"] = await toVerdict(phone, placed);
  const frozen = await phone.run(() => window.frozen);
  // Those that are threads never answer.
  const asked = phone.page.workers().map((worker) => worker.evaluate("wasm_bindgen().then(({ memory }) => memory.buffer.byteLength / 1e6)"));
  const megabytes = await Promise.any(asked).catch(() => null);
  await test.end();
  return { times, frozen, megabytes };
}

const [native, web] = [[], []];
for (let round = 0; round < TRIES; round++) {
  native.push(await evening(async (test) => (await launch(test))(await laptop(test))));
  web.push(await evening(alone));
}
for (const work of Object.keys(web[0].times)) {
  const [ours, its] = [web, native].map((all) => Math.min(...all.map(({ times }) => times[work])));
  console.log(`${work.padEnd(40)} ${ours.toFixed(1).padStart(5)} s ${(ours / its).toFixed(2)} x native (${its.toFixed(1)} s)`);
}
console.log(`The core's memory at most: ${Math.max(...web.map((it) => it.megabytes)).toFixed(0)} MB`);
console.log(`The page's longest freeze, if over 50 ms: ${Math.max(...web.map((it) => it.frozen)).toFixed(0)} ms`);
