// Machines as people have them: a browser that cannot start, a snap, a proxy with a password, a company's authority.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, readFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { type AddressInfo, connect } from "node:net";
import { delimiter, join } from "node:path";
import { type TestContext, test } from "node:test";
import { findChromium, MODES, surefoot } from "./support/program.ts";
import { serveSite } from "./support/site.ts";
import { flow, folderOf } from "./support/suite.ts";

const DOCTOR = ["doctor", "--provider", "none"];

/** A folder with a script named `chromium`, and an environment in which that comes first on the PATH. */
function fakeChromium(script: string) {
  const folder = folderOf({ chromium: `#!/bin/sh\n${script}\n` });
  chmodSync(join(folder, "chromium"), 0o755);
  return { program: join(folder, "chromium"), env: { PATH: folder + delimiter + process.env.PATH, HOME: folder } };
}

async function listen(t: TestContext, server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return (server.address() as AddressInfo).port;
}

test("a browser with no usable sandbox gives way to the next, and is explained if it was chosen", async () => {
  const { program, env } = fakeChromium("echo 'FATAL: No usable sandbox! If you are running on Ubuntu' >&2; exit 133");
  const found = await surefoot(DOCTOR, { env });
  assert.equal(found.status, 0, found.stdout);
  assert.ok(!found.stdout.includes(program));
  const chosen = await surefoot([...DOCTOR, "--browser-path", program], { env });
  assert.match(chosen.stdout, /FAILED +browser.*no usable sandbox.*--browser-arg=--no-sandbox/);
});

test("a snap gets its profile where it can see it", async () => {
  const confined = `# Stands in for /snap/bin/chromium
    case "$1" in --user-data-dir="$HOME"/snap/chromium/common/*) exec ${findChromium()} "$@" ;; esac; exit 1`;
  const { program, env } = fakeChromium(confined);
  const outcome = await surefoot([...DOCTOR, "--browser-path", program], { env });
  assert.equal(outcome.status, 0, outcome.stdout);
});

test("a window size among the browser's arguments is kept", async (t) => {
  const site = await serveSite({ "": "<script>show('Width ' + innerWidth)</script>" });
  t.after(site.close);
  const cwd = folderOf({ "a.yaml": flow(site.url, { expect: 'text "Width 900"' }) });
  const outcome = await surefoot(["run", "a.yaml", "--browser-arg=--window-size=900,700"], { cwd });
  assert.equal(outcome.status, 0, outcome.stdout);
});

/** An authority, and a certificate that it has signed for `*.company.test`. */
function companyCertificate() {
  const cwd = folderOf({ names: "subjectAltName = DNS:*.company.test" });
  const openssl = (line: string) => execFileSync("openssl", line.split(" "), { cwd, stdio: "ignore" });
  openssl("req -x509 -newkey rsa:2048 -nodes -subj /CN=Company -days 2 -keyout ca.key -out ca.pem");
  openssl("req -newkey rsa:2048 -nodes -subj /CN=site -keyout site.key -out site.csr");
  openssl("x509 -req -in site.csr -CA ca.pem -CAkey ca.key -set_serial 2 -days 2 -extfile names -out site.pem");
  const [key, cert] = ["site.key", "site.pem"].map((name) => readFileSync(join(cwd, name)));
  return { authority: join(cwd, "ca.pem"), key, cert };
}

/** A site, a model and a WebDriver server, which can be reached only through a proxy that wants a password. */
async function company(t: TestContext) {
  const { authority, ...tls } = companyCertificate();
  const answers: Record<string, string> = {
    "/v1/chat/completions": JSON.stringify({ choices: [{ message: { content: "orange" } }] }),
    "/session": JSON.stringify({ value: { message: "The grid was reached" } }),
  };
  const inside = createTlsServer(tls, ({ url = "" }, response) => {
    response.writeHead(url === "/session" ? 500 : 200, { "content-type": "text/html" }).end(answers[url] ?? "Intranet");
  });
  const port = await listen(t, inside);
  const proxy = createServer((_, response) => response.writeHead(502).end()).on("connect", (request, socket) => {
    socket.on("error", () => {});
    if (!request.url?.endsWith(".company.test:443")) return socket.end("HTTP/1.1 502 Bad Gateway\r\n\r\n");
    if (request.headers["proxy-authorization"] !== `Basic ${btoa("ada:p@ss")}`)
      return socket.end('HTTP/1.1 407 Sign in\r\nProxy-Authenticate: Basic realm="x"\r\nConnection: close\r\n\r\n');
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    return socket.pipe(connect(port, "127.0.0.1").on("error", () => {})).pipe(socket);
  });
  const address = `127.0.0.1:${await listen(t, proxy)}`;
  const withPassword = (password: string) => {
    const url = `http://ada:${password}@${address}`;
    return { HTTPS_PROXY: url, https_proxy: url, NO_PROXY: "", no_proxy: "", SSL_CERT_FILE: authority };
  };
  return { env: withPassword("p%40ss"), withPassword };
}

const MODEL = ["doctor", "--provider", "llamacpp", "--endpoint", "https://model.company.test/v1"];
/** Elsewhere a browser takes its proxy and its authorities from the system's settings. */
const ON_LINUX = { skip: process.platform !== "linux" };

for (const mode of ["trusted", "firefox"] as const) {
  test(`a company's proxy and authority work for pages and for the model (${mode})`, ON_LINUX, async (t) => {
    const { env } = await company(t);
    const cwd = folderOf({ "a.yaml": flow("https://www.company.test/", { expect: 'text "Intranet"' }) });
    for (const command of [["run", "a.yaml"], MODEL]) {
      const outcome = await surefoot([...command, ...MODES[mode]], { cwd, env });
      assert.equal(outcome.status, 0, outcome.stdout + outcome.stderr);
    }
  });
}

test("doctor names a wrong proxy password, and an authority that is not trusted", ON_LINUX, async (t) => {
  const { env, withPassword } = await company(t);
  assert.match((await surefoot(MODEL, { env: withPassword("wrong") })).stdout, /FAILED +provider.*HTTPS_PROXY/);
  const untrusted = await surefoot(MODEL, { env: { ...env, SSL_CERT_FILE: "" } });
  assert.match(untrusted.stdout, /FAILED +provider.*SSL_CERT_FILE/);
});

test("a WebDriver server is reached through the proxy, unless it is on this machine", ON_LINUX, async (t) => {
  const { env } = await company(t);
  const far = await surefoot([...DOCTOR, "--remote", "https://grid.company.test"], { env });
  assert.match(far.stdout, /The grid was reached/);
  const echo = createServer((request, response) => {
    const message = request.headers["content-type"];
    request.resume().on("end", () => response.writeHead(500).end(JSON.stringify({ value: { message } })));
  });
  const near = await surefoot([...DOCTOR, "--remote", `http://127.0.0.1:${await listen(t, echo)}`], { env });
  // Selenium Grid accepts no other type.
  assert.match(near.stdout, /answered: application\/json; charset=utf-8/);
});
