// Measures the cost of watching: a status poll on a huge page, and time and memory through a mutation storm and 500
// baselines. Run it with `npx tsx bench/strain.ts`.

import { build } from "esbuild";
import { chromium } from "playwright-core";

const PAGE_CODE = `
  import { openBridge } from "./extension/page/hooks/bridge.ts";
  import { installHooks } from "./extension/page/hooks/install.ts";
  import { Registry } from "./extension/page/registry.ts";
  import { watchCalls } from "./extension/page/watch/calls.ts";
  installHooks(window);
  const page = { window, document, registry: new Registry(0), bridge: openBridge(window),
    shadowRoot: (element) => element.shadowRoot, isOurs: () => false };
  const calls = watchCalls(page, new AbortController().signal);
  let baselineAt = null;
  window.poll = async (count) => {
    const times = [];
    for (let index = 0; index < count; index++) {
      // The page's own layout is not part of the poll's cost.
      document.body.offsetHeight;
      const started = performance.now();
      if (index % 2) calls.pageStatus(baselineAt);
      else await calls.setBaseline((baselineAt = Date.now()), null);
      times.push(performance.now() - started);
      await new Promise((done) => setTimeout(done, 10));
    }
    return times.sort((a, b) => a - b);
  };`;
const TABLE = `document.body.innerHTML = "<table>" + "<tr><td>Name<td><b>1</b><td>Oslo".repeat(40000)`;
const STORM = `document.body.innerHTML = "<div></div>";
  setInterval(() => (document.body.firstChild.innerHTML = ("<p>Row " + Math.random().toString(36)).repeat(1000)), 20)`;

const { outputFiles } = await build({ stdin: { contents: PAGE_CODE, resolveDir: "." }, bundle: true, write: false });
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
console.log("| Page | Calls so far | Median | 95th percentile | Heap |\n|---|--:|--:|--:|--:|");
for (const [name, script, rounds] of [
  ["200,000 elements", TABLE, [200]],
  ["1,000 rows replaced every 20 ms", STORM, [200, 400, 400]],
] as const) {
  const page = await browser.newPage();
  const session = await page.context().newCDPSession(page);
  await page.evaluate(`${outputFiles[0]?.text}; ${script}; 0`);
  let calls = 0;
  for (const count of rounds) {
    const times: number[] = await page.evaluate(`poll(${count})`);
    await session.send("HeapProfiler.collectGarbage");
    const { usedSize } = await session.send("Runtime.getHeapUsage");
    const at = (share: number): string => `${times[Math.floor(share * count)]?.toFixed(1)} ms`;
    calls += count;
    console.log(`| ${name} | ${calls} | ${at(0.5)} | ${at(0.95)} | ${(usedSize / 2 ** 20).toFixed(1)} MiB |`);
  }
  await page.close();
}
await browser.close();
