// Surefoot through its MCP server, where a job can start on a page that is already open, as it does for the others.

import { writeFileSync } from "node:fs";
import { PROGRAM } from "../../../tests/browser/support/program.ts";
import { ACCOUNT, SHOWS } from "../cases.ts";
import { drive, ENDPOINT } from "./driver.ts";
import { call, connect } from "./mcp.ts";

writeFileSync(
  "login.yaml",
  `steps:
  - do: click button "Accept cookies"
    expect: no text "This site keeps cookies"
  - do: type "${ACCOUNT.email}" into "Email"
    expect: textbox "Email" has value "${ACCOUNT.email}"
  - type "${ACCOUNT.password}" into "Password"
  - do: click button "Sign in"
    expect: text "${SHOWS.result}"
`,
);
process.env.SUREFOOT_SESSIONS = `${process.cwd()}/sessions`;
const model = ["--provider", "openai", "--endpoint", ENDPOINT, "--model", "scripted"];
const client = await connect(PROGRAM, ["mcp", ...model, "--timeout", "60", ...process.argv.slice(2)]);

await drive({
  // `open` also rules on the page, which is not measured here. A page that did not open fails the job's own checks.
  open: (url) => call(client, "open", { url }).catch((error) => console.error(`surefoot's open: ${error.message}`)),
  work: ({ kind, objective }) =>
    kind === "flow" ? call(client, "run_flow", { path: "login.yaml" }) : call(client, "act", { step: objective }),
});
