// The packed npm tarball in an empty folder: with Playwright Test as the manual shows, in a Vite app, and its types.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, it } from "node:test";
import { promisify } from "node:util";
import { example } from "../browser/support/manual.ts";
import { findChromium, ROOT, scratch } from "../browser/support/program.ts";
import { packaged } from "./installed.ts";

const cwd = scratch();
const run = async (program: string, ...args: string[]) => (await promisify(execFile)(program, args, { cwd })).stdout;
const write = (name: string, text: string) => writeFileSync(join(cwd, name), text);

before(async () => {
  write("package.json", '{ "type": "module" }');
  await run("npm", "install", "--silent", packaged(".tgz"), "@playwright/test", "vite");
  const form = `<form onsubmit="event.preventDefault(); this.after('Thank you')"><input aria-label="Name"><button>Send</button></form>`;
  write("index.html", `<!doctype html>${form}`);
  write("app.html", `<!doctype html>${form}<script type="module" src="./app.ts"></script>`);
  write("app.ts", example("docs/library.md", "A workflow"));
  write("vite.config.js", 'export default { build: { rollupOptions: { input: ["index.html", "app.html"] } } };');
  write("manual.spec.js", example("docs/library.md", "With Playwright Test"));
  write(
    "app.spec.js",
    `import { expect, test } from "@playwright/test";
     test("the app runs the library", async ({ page }) => {
       const logged = page.waitForEvent("console", (message) => message.type() === "log");
       await page.goto("/app.html");
       expect((await logged).text()).toMatch(/^true/);
     });`,
  );
});

for (const server of ["vite", "vite build && npx vite preview"]) {
  it(`works under \`${server}\``, async () => {
    const config = {
      timeout: 120_000,
      workers: 1,
      webServer: { command: `npx ${server} --host 127.0.0.1 --port 41873 --strictPort`, port: 41873 },
      use: { baseURL: "http://127.0.0.1:41873", launchOptions: { executablePath: findChromium() } },
    };
    write("playwright.config.js", `export default ${JSON.stringify(config)};`);
    assert.match(await run("npx", "playwright", "test"), /2 passed/);
  });
}

it("has types that accept the manual's example and catch a mistake", async () => {
  const check = (file: string) =>
    run(join(ROOT, "node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", file);
  await check("app.ts");
  write("wrong.ts", 'import { Surefoot } from "surefoot";\n(await Surefoot.create()).act(1);\n');
  await assert.rejects(check("wrong.ts"), ({ stdout }) => /not assignable to parameter of type 'string'/.test(stdout));
});
