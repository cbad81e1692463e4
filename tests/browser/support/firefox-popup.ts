// Firefox's drivers cannot reach a popup. So a copy of the extension gets one more background script, which works
// the real popup through `extension.getViews`, while Marionette installs it and gives the page a person's click.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { environment, ROOT, scratch } from "./program.ts";
import type { Site } from "./site.ts";
import { PATIENCE, until } from "./until.ts";

const PREFERENCES = {
  "marionette.port": 0,
  "ui.popup.disable_autohide": true,
  "browser.shell.checkDefaultBrowser": false,
};

/** Runs in the extension. Each `report` posts a stage's result to the test, and waits for its answer. */
async function drivePopup(test: string, steps: string): Promise<void> {
  const report = (stage: string, body = "") => fetch(`${test}/${stage}`, { method: "POST", body });
  const popup = () => chrome.extension.getViews({ type: "popup" })[0]?.document;
  const find = async <Found extends HTMLElement>(selector: string, words = ""): Promise<Found> => {
    for (
      const deadline = Date.now() + 60_000;
      Date.now() < deadline;
      await new Promise((wake) => setTimeout(wake, 25))
    ) {
      const found = [...(popup()?.querySelectorAll<Found>(selector) ?? [])].find((at) =>
        at.textContent?.includes(words),
      );
      if (found) return found;
    }
    throw new Error(`no ${selector} ${words} in: ${popup()?.body.textContent}`);
  };
  const press = async (words: string, within = "main") => (await find(`${within} button:enabled`, words)).click();
  setInterval(() => chrome.runtime.getPlatformInfo(), 5000);
  try {
    await chrome.action.openPopup();
    await press("Start without one");
    await press("Settings", "nav");
    Object.assign(await find("[inputmode=numeric]"), { value: "60" }).dispatchEvent(new Event("change"));
    await press("Run", "nav");
    Object.assign(await find(".composer textarea"), { value: steps }).dispatchEvent(new Event("input"));
    await press("Run");
    await find(".outcome");
    await report("timeline", (await find("main")).textContent ?? "");
    await press("Flows", "nav");
    await press("Record");
    await find("h2", "Recording");
    await report("recording");
    await find(".sentence");
    await press("Finish");
    await report("flow", (await find<HTMLTextAreaElement>(".source textarea")).value);
  } catch (error) {
    await report("error", String(error));
  }
}

/** Runs the steps from the popup, then records a click on the named button, which must add a second paragraph. */
export async function inFirefox(
  site: Site,
  steps: string,
  clicked: string,
): Promise<{ timeline: string; flow: string }> {
  const [profile, extension] = [scratch(), scratch()];
  const preferences = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});`);
  writeFileSync(join(profile, "user.js"), preferences.join("\n"));
  const program = existsSync("/usr/bin/firefox-esr") ? "firefox-esr" : "firefox";
  const switches = ["--headless", "--no-remote", "--marionette", "--profile", profile];
  const firefox = spawn(program, switches, { env: environment(), stdio: "ignore" });
  const ended = once(firefox, "exit");
  const server = createServer().listen(0, "127.0.0.1");
  try {
    const ask = await marionette(join(profile, "MarionetteActivePort"));
    await ask("WebDriver:NewSession", {});
    await ask("WebDriver:SetTimeouts", { implicit: PATIENCE });
    await ask("WebDriver:Navigate", { url: site.url });

    cpSync(join(ROOT, "dist/firefox"), extension, { recursive: true });
    const manifest = JSON.parse(readFileSync(join(extension, "manifest.json"), "utf8"));
    manifest.background.scripts.push("drive-popup.js");
    writeFileSync(join(extension, "manifest.json"), JSON.stringify(manifest));
    const given = JSON.stringify([`http://127.0.0.1:${(server.address() as AddressInfo).port}`, steps]);
    // tsx wraps each function in `__name`.
    writeFileSync(join(extension, "drive-popup.js"), `var __name = (named) => named; (${drivePopup})(...${given});`);

    const reports: Record<string, string> = {};
    server.on("request", async (request, response) => {
      reports[request.url?.slice(1) ?? ""] = await text(request);
      if (request.url === "/recording") await once(server, "clicked");
      response.end();
    });
    const stage = async (name: string): Promise<string> => {
      await until(() => name in reports || "error" in reports, { patience: 180_000 });
      if ("error" in reports) throw new Error(reports.error);
      return reports[name] ?? "";
    };
    await ask("Addon:Install", { path: extension, temporary: true });
    await stage("recording");
    const { value } = await ask("WebDriver:FindElement", { using: "xpath", value: `//button[.="${clicked}"]` });
    await ask("WebDriver:ElementClick", { id: Object.values(value ?? {})[0] });
    await ask("WebDriver:FindElement", { using: "xpath", value: "//p[2]" });
    server.emit("clicked");
    return { timeline: await stage("timeline"), flow: await stage("flow") };
  } finally {
    server.close().closeAllConnections();
    firefox.kill();
    await ended;
  }
}

/** Marionette's messages are `length:JSON`, and the first is a greeting. */
async function marionette(portFile: string) {
  await until(() => existsSync(portFile) && Number(readFileSync(portFile, "utf8")) > 0, { patience: 180_000 });
  const socket = connect(Number(readFileSync(portFile, "utf8")), "127.0.0.1").setEncoding("latin1");
  const chunks = socket[Symbol.asyncIterator]();
  let unread = "";
  const next = async (): Promise<unknown> => {
    for (;;) {
      const start = unread.indexOf(":") + 1;
      const end = start + Number.parseInt(unread, 10);
      if (start > 0 && unread.length >= end) {
        const message = JSON.parse(unread.slice(start, end));
        unread = unread.slice(end);
        return message;
      }
      const chunk = await chunks.next();
      if (chunk.done) throw new Error("Firefox has gone");
      unread += chunk.value;
    }
  };
  await next();
  let count = 0;
  return async (command: string, parameters: object): Promise<{ value?: object }> => {
    const message = JSON.stringify([0, ++count, command, parameters]);
    socket.write(`${Buffer.byteLength(message)}:${message}`);
    const [, , error, result] = (await next()) as [number, number, object | null, { value?: object }];
    if (error) throw new Error(`${command}: ${JSON.stringify(error)}`);
    return result;
  };
}
