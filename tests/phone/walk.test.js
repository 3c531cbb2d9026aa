import assert from "node:assert/strict";
import { test } from "node:test";
import { serve } from "./club.js";
import { ON_THE_MAP, WALK } from "./journeys.js";

const TRUE_INCHES = 6.43;

test("two phones go from an empty server, by way of a walk, to a shot that is rolled past a wall", async (t) => {
  const club = await serve(t);
  const [walker, other] = [await club.join(), await club.join()];
  await walker.press("Map this table");
  await walker.upload("Take a photo", WALK[0]);
  await walker.sees("1 photo so far");
  await walker.upload("Choose photos", WALK);
  await walker.sees("12 photos so far");
  await walker.sees("They go all the way round");
  await walker.idle();
  await walker.press("6 × 4 ft");
  await walker.isSound();
  await walker.press("Make the map");
  await walker.sees("wall × 2");
  await walker.isSound();
  await walker.press("Use this map");
  await walker.sees("The table is mapped");

  await other.sees("Choose your side");
  await other.press("Snap");
  await other.upload("Take a photo", ON_THE_MAP.photo);
  await other.sees("Tap the shooter's base");
  for (const end of ON_THE_MAP.ends) await other.tap(end);
  const [inches, error] = await other.range();
  assert.ok(Math.abs(inches - TRUE_INCHES) <= 0.1 && error <= 0.2, `${inches} ± ${error}`);
  await other.sees("past the wall");
  await other.page.getByRole("img", { name: "The shot from the side" }).waitFor();
  await other.choose("Rules", "Simples");
  await other.sees("chance of a kill");
  await other.press("Roll");
  await other.sees("Play on");
  await other.isSound();
});
