// What `./build.sh package` made, unpacked and used outside the checkout.

import assert from "node:assert/strict";
import { chownSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ending, run as runInPanel, UsersBrowser } from "../browser/support/popup.ts";
import { scratch } from "../browser/support/program.ts";
import { serveSite } from "../browser/support/site.ts";
import { assertRunsFlows, opened, PACKAGES, packaged, run } from "./installed.ts";

const WEB_EXT = "web-ext@10.9.0";
const NOBODY = 65534;
const IF_ROOT = { skip: process.getuid?.() !== 0 && "only root can act as another user" };

async function unpackProgram(): Promise<string> {
  const folder = opened();
  await run("tar", ["-xzf", packaged(".tar.gz"), "--strip-components=1", "-C", folder]);
  return folder;
}

const home = await unpackProgram();
const program = join(home, "surefoot");

test("the checksums hold", async () => {
  const { stdout } = await run("sha256sum", ["--check", "SHA256SUMS"], { cwd: PACKAGES });
  assert.equal(stdout.match(/: OK$/gm)?.length, 5);
});

test("the program comes with its completions and notices, in 15 MB", () => {
  assert.match(readFileSync(join(home, "completions/surefoot.bash"), "utf8"), /--base-url/);
  assert.match(readFileSync(join(home, "THIRD-PARTY.txt"), "utf8"), /^tokio [\s\S]*^preact /m);
  assert.ok(statSync(program).size <= 15e6);
});

for (const browser of ["chromium", "firefox"]) {
  test(`the program alone runs flows in ${browser}`, () => assertRunsFlows(program, browser));

  test(`it does so in ${browser} for a user who is not root`, IF_ROOT, () => {
    const HOME = scratch();
    chownSync(HOME, NOBODY, NOBODY);
    return assertRunsFlows(program, browser, { uid: NOBODY, gid: NOBODY, env: { HOME } });
  });

  test(`the store's zip for ${browser} has no key, and runs flows`, async () => {
    const SUREFOOT_EXTENSIONS = scratch();
    const folder = join(SUREFOOT_EXTENSIONS, browser);
    await run("unzip", ["-q", packaged(`${browser}.zip`), "-d", folder]);
    assert.ok(!("key" in JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"))));
    assert.ok(existsSync(join(folder, "THIRD-PARTY.txt")));
    await assertRunsFlows(program, browser, { env: { SUREFOOT_EXTENSIONS } });
  });
}

test("an extension that another user put beside the program is passed over", IF_ROOT, async () => {
  const folder = await unpackProgram();
  const [program, beside] = [join(folder, "surefoot"), join(folder, "chromium")];
  await run(program, ["extension", beside]);
  writeFileSync(join(beside, "theirs"), "");
  const isUsed = async () => existsSync(join((await run(program, ["extension", scratch()])).stdout.trim(), "theirs"));
  assert.equal(await isUsed(), true);
  chownSync(beside, NOBODY, NOBODY);
  assert.equal(await isUsed(), false);
});

test("the extension that the program writes out runs a step from its panel", async (t) => {
  const site = await serveSite({ "": `<button onclick="did('save')">Save</button>` });
  t.after(site.close);
  const folder = (await run(program, ["extension", scratch()])).stdout.trim();
  const browser = await UsersBrowser.launch(`--load-extension=${folder}`);
  t.after(browser.close);
  await browser.visit(site.url);
  const popup = await browser.popup();
  await popup.getByRole("button", { name: "Start without one" }).click();
  await runInPanel(popup, 'click "Save"');
  await ending(popup);
  assert.deepEqual(site.events, ["save"]);
});

test("Mozilla's linter finds nothing in the zip for Firefox", async () => {
  const cwd = scratch();
  await run("unzip", ["-q", packaged("firefox.zip")], { cwd });
  const { stdout } = await run("npx", ["--yes", WEB_EXT, "lint", "--output", "json"], { cwd });
  const { errors, warnings, notices } = JSON.parse(stdout);
  assert.deepEqual([...errors, ...warnings, ...notices], []);
});
