import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { run, sample, scratch, serve } from "./club.js";
import { PICKET, RIFLEMAN } from "./journeys.js";

test("a shot is played between two phones, and one that slept catches up", async (t) => {
  const club = await serve(t, "--demo");
  const [allies, axis] = [await club.join(), await club.join()];
  await allies.press("Allies");
  await axis.press("Axis");
  await axis.sees("It is the other side's turn.");

  await allies.tap(RIFLEMAN);
  await allies.isSound();
  await allies.tap(PICKET);
  await axis.sees("Shoot: Patrol");
  assert.deepEqual(await axis.range(), await allies.range());
  await axis.choose("Cover", "None");
  await axis.choose("Cover", "Soft");
  await allies.sees("Cover (declared)");
  await allies.press("My dice");
  await allies.isSound();
  await allies.press("6");
  for (const phone of [allies, axis]) {
    await phone.sees(/Picket #\d is killed/);
    await phone.press("Play on");
  }

  await axis.context.setOffline(true);
  await axis.sees("No answer from the laptop");
  await allies.press("Pass to Axis");
  await axis.context.setOffline(false);
  await axis.sees("Turn 1, Axis: Move or shoot");
  await axis.page.getByText("No answer from the laptop").waitFor({ state: "hidden" });
  await axis.page.reload();
  await axis.sees("Axis ▾");

  await axis.upload("Snap the next picture", sample("crossroads/photos/02.jpg"));
  await allies.sees(/left the table/);
  await axis.isSound();
  await allies.isSound();
});

test("a double tap does one thing, and Back closes the verdict picture", async (t) => {
  const phone = await (await serve(t, "--demo")).join();
  await phone.press("Allies");
  await phone.tap(RIFLEMAN);
  await phone.tap(PICKET);
  const { x, y, width, height } = await phone.page.getByRole("button", { name: "Roll", exact: true }).boundingBox();
  // With the clock stopped, the second tap is always within a double tap's time.
  await phone.page.waitForFunction(() => !document.body.classList.contains("settling"));
  await phone.page.clock.install();
  await phone.page.clock.pauseAt(Date.now() + 1000);
  await phone.page.touchscreen.tap(x + width / 2, y + height / 2);
  await phone.sees("Play on");
  await phone.page.touchscreen.tap(x + width / 2, y + height / 2);
  await phone.page.clock.resume();
  await phone.press("Verdict picture");
  await phone.page.getByRole("dialog").waitFor();
  await phone.page.goBack();
  await phone.page.getByRole("dialog").waitFor({ state: "hidden" });
  await phone.press("Play on");
});

test("a missing or wrong key, or another site, gets nothing of the game", async (t) => {
  const club = await serve(t, "--demo");
  for (const address of [club.url.split("?")[0], `${club.url}0`]) {
    const phone = await club.join(address);
    await phone.sees("scan the code on the laptop again");
    assert.ok(await phone.page.locator("#board").isHidden());
  }

  const site = createServer((_, response) => response.end("another site")).listen(0, "127.0.0.1");
  t.after(() => site.close().closeAllConnections());
  await once(site, "listening");
  const { page } = await club.join(`http://127.0.0.1:${site.address().port}/`);
  const network = await page.context().newCDPSession(page);
  await network.send("Network.enable");
  // The browser keeps the answer from the page, and so from Playwright's own events.
  const answered = new Promise((resolve) => {
    network.on("Network.responseReceivedExtraInfo", (answer) => "content-security-policy" in answer.headers && resolve(answer));
  });
  const post = (url) => fetch(url, { method: "POST", mode: "no-cors", body: "{}" }).catch(() => {});
  await page.evaluate(post, club.url.replace("/?", "/api/gesture?"));
  assert.equal((await answered).statusCode, 403);
});

test("what a player typed stays text", async (t) => {
  const [folder, title] = [scratch(), "<img src=x onerror=alert(1)><b>Friday</b>"];
  const [table, game] = [join(folder, "table.json"), join(folder, "friday.tablesight")];
  run("calibrate", "table", sample("crossroads/empty.jpg"), "--size", "80x60cm", "-o", table);
  run("record", sample("crossroads/photos"), "--table", table, "--title", title, "-o", game);
  const phone = await (await serve(t, game)).join();
  assert.equal(await phone.page.getByRole("heading").textContent(), title);
  assert.equal(await phone.page.locator("#body img, #body b").count(), 0);
  await phone.isSound();
});
