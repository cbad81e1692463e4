// Two applications that were not written for us, each taken through a real task by a plain flow.
// SUREFOOT_APPS names a Python virtual environment that has `django` and `jupyterlab` installed.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { describeRun, MODES, type Mode, results, scratch, surefoot } from "../browser/support/program.ts";
import { flow, folderOf, waitForOutput } from "../browser/support/suite.ts";

const PYTHON = join(
  process.env.SUREFOOT_APPS ?? assert.fail("set SUREFOOT_APPS to the virtual environment"),
  "bin/python",
);
const PASSWORD = "plum-orbit-7731";

async function start(t: TestContext, args: string[], cwd: string, stream: "stdout" | "stderr"): Promise<string> {
  const server = spawn(PYTHON, ["-u", ...args], { cwd, env: { ...process.env, HOME: cwd } });
  t.after(() => server.kill());
  for (const output of [server.stdout, server.stderr]) output.resume();
  return (await waitForOutput(server[stream], /http:\/\/127\.0\.0\.1:[1-9]\d+(?=\/)/))[0];
}

async function replay(t: TestContext, mode: Mode, url: string, steps: (string | object)[]): Promise<void> {
  const cwd = folderOf({ "task.yaml": flow(url, ...steps) });
  const args = ["run", "task.yaml", "--json", "--secret", "PASSWORD", ...MODES[mode]];
  const outcome = await surefoot(args, { cwd, env: { PASSWORD } });
  const told = results(outcome).runs.map(describeRun).join("\n");
  assert.equal(outcome.status, 0, told);
  t.diagnostic(told);
}

const DJANGO = [
  'type "admin" into "Username"',
  'type "{{PASSWORD}}" into "Password"',
  { do: 'click "Log in"', expect: 'text "Site administration"' },
  'click "Add" near "Groups"',
  { do: 'click "Save"', expect: 'text "This field is required"' },
  'type "Editors" into "Name"',
  'type "change user" into 1st "Filter"',
  'double-click "Authentication and Authorization | user | Can change user"',
  { do: 'click "Save"', expect: 'text "was added successfully"' },
  'click link "Users"',
  'click link "admin"',
  'type "Ada" into "First name"',
  'select "Editors" in "Available groups"',
  'click "Choose selected groups"',
  { do: 'click "Save"', expect: 'text "was changed successfully"' },
  'check checkbox near "guest"',
  'select "Delete selected users" in "Action"',
  'click button near "Action"',
  { do: 'click "Yes, I\'m sure"', expect: 'text "Successfully deleted 1 user"' },
];

const JUPYTER = [
  { do: 'click 1st "Python 3 (ipykernel)" near "Notebook"', expect: 'text "Python 3 (ipykernel) | Idle"' },
  'type "print(6 * 7000)" into textbox near "[ ]"',
  { do: "press Shift+Enter", expect: 'text "42000"' },
  'click menuitem "File"',
  'click "Save Notebook As…"',
  'type "answer.ipynb" into textbox',
  { do: 'click button "Save"', expect: 'text "answer.ipynb"' },
];

for (const mode of (process.env.SUREFOOT_MODES?.split(",") ?? Object.keys(MODES)) as Mode[]) {
  test(`Django's admin: make a group, put a user in it and delete another, ${mode}`, async (t) => {
    const cwd = scratch();
    const python = (...args: string[]): string => execFileSync(PYTHON, args, { cwd, encoding: "utf8" });
    const shell = (code: string): string =>
      python("manage.py", "shell", "-v0", "-c", `from django.contrib.auth.models import User\n${code}`).trim();
    python("-m", "django", "startproject", "office", ".");
    python("manage.py", "migrate");
    shell(`User.objects.create_superuser("admin", password="${PASSWORD}"); User.objects.create_user("guest")`);
    const url = await start(t, ["manage.py", "runserver", "--noreload", "127.0.0.1:0"], cwd, "stdout");
    await replay(t, mode, `${url}/admin/`, DJANGO);
    const stored = shell(
      'print(*User.objects.values_list("first_name", "groups__name", "groups__permissions__codename"))',
    );
    assert.equal(stored, "('Ada', 'Editors', 'change_user')");
  });

  test(`JupyterLab: run a cell in a new notebook and save it, ${mode}`, async (t) => {
    const cwd = scratch();
    const offline = ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"];
    const quiet = "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate";
    const flags = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--IdentityProvider.token=local-test"];
    const url = await start(t, ["-m", "jupyterlab", ...flags, ...offline, quiet], cwd, "stderr");
    await replay(t, mode, `${url}/lab?token=local-test`, JUPYTER);
    const [cell] = JSON.parse(readFileSync(join(cwd, "answer.ipynb"), "utf8")).cells;
    assert.deepEqual([cell.source, cell.outputs[0].text], [["print(6 * 7000)"], ["42000\n"]]);
  });
}
