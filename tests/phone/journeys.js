// What every browser must get through, with a laptop or without. Those that measure give their range.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { sample } from "./club.js";

export const SNAP = { photo: sample("snapshot/photo.jpg"), ends: [[596, 909], [509, 148]] };
export const WALK = readdirSync(sample("walk/walk")).map((name) => sample(`walk/walk/${name}`));
/** A wall stands between these two. */
export const ON_THE_MAP = { photo: sample("walk/photos/02.jpg"), ends: [[645, 388], [833, 644]] };
export const [RIFLEMAN, PICKET] = [[1477, 573], [887, 575]];

/** A base that is tapped before it has been ringed is fitted by itself, and can read a few hundredths apart. */
async function inchesBetween(phone, { ends }, waitsForRings = true) {
  if (waitsForRings) await phone.until(() => document.querySelector("#status").hidden);
  for (const end of ends) await phone.tap(end);
  return (await phone.range())[0];
}

export async function snapToVerdict(phone, { waitsForRings } = {}) {
  await phone.upload("Take a photo", SNAP.photo);
  await phone.press("25 mm");
  await phone.sees("Tap the shooter's base");
  const inches = await inchesBetween(phone, SNAP, waitsForRings);
  await phone.press("Verdict picture");
  await phone.until(() => document.querySelector("dialog[open] img")?.naturalWidth > 1000);
  await phone.press("Close");
  await phone.isSound();
  return inches;
}

/** It goes on from a verdict. `meanwhile` is what befalls the phone halfway round. */
export async function walkToRolledShot(phone, meanwhile = () => {}) {
  await phone.press("Done");
  await phone.press("Map this table");
  await phone.upload("Choose photos", WALK.slice(0, 6));
  await phone.sees("6 photos so far");
  await phone.press("6 × 4 ft");
  await meanwhile();
  await phone.upload("Choose photos", WALK.slice(6));
  await phone.sees("They go all the way round");
  await phone.press("Make the map");
  await phone.sees("building × 2");
  await phone.press("Use this map");
  await phone.sees("The table is mapped");
  await phone.upload("Take a photo", ON_THE_MAP.photo);
  await phone.sees("Tap the shooter's base");
  const inches = await inchesBetween(phone, ON_THE_MAP);
  await phone.sees("past the wall");
  await phone.choose("Rules", "Simples");
  await phone.press("Roll");
  await phone.sees("Play on");
  await phone.isSound();
  return inches;
}

/** Of the sample game, with the phone on the Allies' side or on both. */
export async function reloadInMidGame(phone) {
  for (const man of [RIFLEMAN, PICKET]) await phone.tap(man);
  const range = await phone.range();
  await phone.reload();
  await phone.sees("Shoot: Patrol");
  assert.deepEqual(await phone.range(), range);
  await phone.choose("Cover", "Soft");
  await phone.press("My dice");
  await phone.press("6");
  await phone.sees(/Picket #\d is killed/);
  await phone.press("Play on");
  await phone.press("Pass to Axis");
  await phone.reload();
  await phone.sees("Turn 1, Axis");
}
