// Serves the demo shop and runs surefoot on it: a flow with no key, and an objective if there is one.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { serve } from "../www/serve.ts";

const REPORT = "dist/demo-report";
const OBJECTIVE = "Log in as admin with password 1234, open the sales page, and tell me which month stands out";

const { env, platform } = process;
const hasDisplay = platform !== "linux" || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);

async function surefoot(...args: string[]): Promise<number> {
  const all = [...args, ...(hasDisplay ? ["--headed"] : [])];
  console.log(`\n$ surefoot ${all.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg)).join(" ")}`);
  const [status] = await once(spawn("dist/surefoot", all, { stdio: "inherit" }), "exit");
  return status ?? 1;
}

/** A key alone may not be enough: OpenRouter and Azure also need the model's name. */
function checkProvider(): { ok: boolean; text: string } {
  const { stdout, stderr } = spawnSync("dist/surefoot", ["doctor", "--json"], { encoding: "utf8" });
  const checks: { check: string; ok: boolean; text: string }[] = stdout ? JSON.parse(stdout).checks : [];
  return checks.find(({ check }) => check === "provider") ?? { ok: false, text: stderr };
}

// The flows name port 8080, so they run as they are if that is free.
const shop = await serve({ root: "dist/www", port: 8080 }).catch(() => serve({ root: "dist/www" }));
let status = await surefoot("run", "www/flows/checkout.yaml", "--base-url", shop.url, "--report", REPORT);
const provider = checkProvider();
if (provider.ok && !provider.text.startsWith("none"))
  status ||= await surefoot("do", OBJECTIVE, "--url", `${shop.url}/shop/`);
else console.log(`\nWith a model, the demo also runs an objective. Provider: ${provider.text}`);

process.exitCode = status;
if (process.stdin.isTTY) {
  console.log(`\nThe shop is at ${shop.url}/shop/ and the playground at ${shop.url}/playground/. Ctrl-C ends them.`);
} else {
  await shop.close();
}
