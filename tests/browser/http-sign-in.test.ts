// A site behind HTTP authentication.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { it } from "node:test";
import { MODES, results, scratch, surefoot } from "./support/program.ts";

for (const [mode, flags] of Object.entries(MODES)) {
  it(`signs in with a secret, fails on a wrong one, and keeps neither for the next flow (${mode})`, async (test) => {
    const server = createServer((request, response) => {
      const isAnn = request.headers.authorization === `Basic ${btoa("ann:tr0ub4dor")}`;
      const headers = { "content-type": "text/html", "www-authenticate": 'Basic realm="Staging"' };
      response.writeHead(isAnn ? 200 : 401, headers).end(isAnn ? "<h1>Stock levels</h1>" : "");
    });
    await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
    test.after(() => server.close().closeAllConnections());
    const [cwd, url] = [scratch(), `http://127.0.0.1:${(server.address() as AddressInfo).port}/`];
    for (const [at, name] of ["RIGHT", "WRONG"].entries()) {
      const step = { do: `set HTTP sign-in "ann" with "{{${name}}}"`, expect: 'text "Stock levels"' };
      writeFileSync(join(cwd, `${at}.yaml`), JSON.stringify({ url, timeout: at ? 2 : 30, steps: [step] }));
    }

    const secrets = ["--secret", "RIGHT", "--secret", "WRONG"];
    const env = { RIGHT: "tr0ub4dor", WRONG: "h0rse-staple" };
    const outcome = await surefoot(["run", ".", "--json", "--jobs", "1", ...secrets, ...flags], { cwd, env });
    const endings = results(outcome).runs.map(({ ending }) => ending);
    assert.deepEqual(
      endings.map((ending) => ending?.status),
      ["passed", "failed"],
      outcome.stderr,
    );
    assert.match(endings[1]?.summary ?? "", /401|refused the sign-in/);
    assert.doesNotMatch(outcome.stdout + outcome.stderr, /tr0ub4dor|h0rse-staple/);
  });
}
