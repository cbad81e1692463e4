// The packed npm tarball in an empty folder: with Playwright Test as the manual shows, in a Vite app, and its types.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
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
  await run(
    "npm",
    "install",
    "--silent",
    packaged(".tgz"),
    "@playwright/test",
    "vite",
    "webpack",
    "webpack-cli",
    "webpack-dev-server",
  );
  const form = `<form onsubmit="event.preventDefault(); this.after('Thank you')"><input aria-label="Name"><button>Send</button></form>`;
  write("index.html", `<!doctype html>${form}`);
  write("app.html", `<!doctype html>${form}<script type="module" src="./app.ts"></script>`);
  write("app.ts", example("docs/library.md", "A workflow"));
  write("app.js", example("docs/library.md", "A workflow"));
  mkdirSync(join(cwd, "static"));
  write("static/app.html", `<!doctype html>${form}<script defer src="/main.js"></script>`);
  const webpack = { entry: "./app.js", performance: false, devServer: { static: "static", client: false } };
  write("webpack.config.js", `export default ${JSON.stringify(webpack)};`);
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

async function runUnder(command: string, ...specs: string[]): Promise<string> {
  const config = {
    timeout: 120_000,
    workers: 1,
    webServer: { command: `npx ${command} --host 127.0.0.1 --port 41873`, port: 41873, timeout: 180_000 },
    use: { baseURL: "http://127.0.0.1:41873", launchOptions: { executablePath: findChromium() } },
  };
  write("playwright.config.js", `export default ${JSON.stringify(config)};`);
  return run("npx", "playwright", "test", ...specs);
}

for (const server of ["vite", "vite build && npx vite preview"]) {
  it(`works under \`${server}\``, async () => assert.match(await runUnder(server), /2 passed/));
}

for (const mode of ["development", "production"]) {
  it(`works under webpack, in ${mode}`, async () => {
    assert.match(await runUnder(`webpack serve --mode ${mode}`, "app.spec.js"), /1 passed/);
  });
}

it("has types that accept the manual's example and catch a mistake", async () => {
  const check = (file: string) =>
    run(join(ROOT, "node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", file);
  await check("app.ts");
  write("wrong.ts", 'import { Surefoot } from "surefoot";\n(await Surefoot.create()).act(1);\n');
  await assert.rejects(check("wrong.ts"), ({ stdout }) => /not assignable to parameter of type 'string'/.test(stdout));
});

it("works under `vite` as a link to a folder outside the project", async () => {
  await run("npm", "install", "--silent", join(ROOT, "dist/www"));
  assert.match(await runUnder("vite --force", "app.spec.js"), /1 passed/);
});
