// A page that stores notes, and the journeys on it.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { button, ending, show, UsersBrowser } from "../../../tests/browser/support/popup.ts";
import { findChromium, scratch } from "../../../tests/browser/support/program.ts";
import { install } from "../../truth/install.ts";
import { compileScript, type Journey, runFlows, timed, type Way, writeFlows } from "./journey.ts";
import { NOTES } from "./scripts.ts";

const SAVE_MS = 50;
const PAGE = `<!doctype html><html lang="en"><title>Notes</title><link rel="icon" href="data:,"><h1>Notes</h1>
  <form><label>Text <input id="note"></label> <button>Add</button></form><ul></ul><script>
    document.forms[0].onsubmit = async (event) => {
      event.preventDefault();
      const stored = await (await fetch("/notes", { method: "POST", body: note.value })).text();
      document.querySelector("ul").append(Object.assign(document.createElement("li"), { textContent: stored }));
      note.value = "";
    };
  </script>`;
const FLOWS = 100;

const add = (note: string): string[] => [`type "${note}" into "Text"`, 'click "Add"'];
const STEPS = NOTES.flatMap(add);

export const installPlaywrightTest = (): string => install("npm", "@playwright/test@1.66.1");

/** `storing` makes a way fail unless it stores exactly these notes. */
async function serveNotes(): Promise<{ url: string; storing(notes: string[], way: Way): Way; stop(): void }> {
  const stored: string[] = [];
  const server = createServer(async (request, response) => {
    if (request.method === "GET") return void response.setHeader("content-type", "text/html").end(PAGE);
    const note = await text(request);
    stored.push(note);
    setTimeout(() => response.end(note), SAVE_MS);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    storing: (notes, way) => async () => {
      const [took, found] = [await way(), stored.splice(0).sort()];
      if (`${found}` !== `${notes.toSorted()}`) throw new Error(`the server stored ${found}`);
      return took;
    },
    stop: () => void server.close(),
  };
}

export const steps: Journey = {
  title: `${STEPS.length} steps with ${NOTES.length} writes, whole process, over the script`,
  target: 1,
  runs: 5,
  async start() {
    const { url, storing, stop } = await serveNotes();
    const [flows, script] = [writeFlows(url, [STEPS]), await compileScript("notes", url)];
    return {
      measured: storing(NOTES, () => timed(() => runFlows(flows))),
      baseline: storing(NOTES, () => timed(script)),
      stop,
    };
  },
};

export const report: Journey = {
  title: "A run with `--report`, over one without",
  target: 1.25,
  runs: 5,
  async start() {
    const { url, storing, stop } = await serveNotes();
    const flows = writeFlows(url, [STEPS]);
    return {
      measured: storing(NOTES, () => timed(() => runFlows(flows, "--report", scratch()))),
      baseline: storing(NOTES, () => timed(() => runFlows(flows))),
      stop,
    };
  },
};

export const panel: Journey = {
  title: "Plain steps in the panel with its default pictures, over the command line",
  target: 1.5,
  runs: 3,
  async start() {
    const { url, storing, stop } = await serveNotes();
    const [flows, user] = [writeFlows(url, [STEPS]), await UsersBrowser.launch()];
    const page = await user.visit(url);
    const popup = await user.popup();
    await button(popup, "Start without one").click();
    const inPanel = async (): Promise<number> => {
      await page.reload();
      await show(popup, "Run");
      if (await button(popup, "New task").isVisible()) await button(popup, "New task").click();
      await popup.getByLabel("Objective or steps").fill(STEPS.join("\n"));
      const took = await timed(async () => {
        await button(popup, /^Run \(/).click();
        await popup.waitForFunction(() => document.querySelector(".outcome"));
      });
      await ending(popup);
      return took;
    };
    return {
      measured: storing(NOTES, inPanel),
      // The panel's browser is open already, so the command line is not charged for starting one.
      baseline: storing(NOTES, async () => (await runFlows(flows)).runs[0]?.took ?? Number.NaN),
      stop: () => Promise.all([stop(), user.close()]),
    };
  },
};

function writeSuite(url: string, length: number): { notes: string[]; flows: string } {
  const notes = Array.from({ length }, (_, index) => `Note ${index + 1}`);
  return {
    notes,
    flows: writeFlows(
      url,
      notes.map((note) => [...add(note), { expect: `text "${note}"` }]),
    ),
  };
}

export const scale: Journey = {
  title: "A suite of 200 short flows, over one of 20",
  target: 10,
  runs: 1,
  async start() {
    const { url, storing, stop } = await serveNotes();
    const way = (length: number): Way => {
      const { notes, flows } = writeSuite(url, length);
      return storing(notes, () => timed(() => runFlows(flows, "--jobs", "2")));
    };
    return { measured: way(200), baseline: way(20), stop };
  },
};

export const suite: Journey = {
  title: `${FLOWS} short flows with \`--jobs 2\`, over Playwright Test with 2 workers`,
  target: 1,
  runs: 1,
  async start() {
    const { url, storing, stop } = await serveNotes();
    const { notes, flows } = writeSuite(url, FLOWS);
    const [cwd, modules] = [scratch(), join(installPlaywrightTest(), "node_modules")];
    writeFileSync(
      join(cwd, "notes.spec.js"),
      `const { test, expect } = require("@playwright/test");
      test.use({ launchOptions: { executablePath: ${JSON.stringify(findChromium())} } });
      for (const note of ${JSON.stringify(notes)}) test(note, async ({ page }) => {
        await page.goto("${url}");
        await page.getByLabel("Text").fill(note);
        await page.getByRole("button", { name: "Add" }).click();
        await expect(page.getByRole("listitem")).toHaveText(note);
      });`,
    );
    const options = { cwd, env: { ...process.env, NODE_PATH: modules } };
    const test = () =>
      promisify(execFile)(join(modules, ".bin/playwright"), ["test", "--fully-parallel", "--workers=2"], options);
    return {
      measured: storing(notes, () => timed(() => runFlows(flows, "--jobs", "2"))),
      baseline: storing(notes, () => timed(test)),
      stop,
    };
  },
};
