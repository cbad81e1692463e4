// Django's admin site: pages from the server, and forms that are answered with a redirect.

import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { freePort } from "../../../tests/browser/support/free-port.ts";
import { scratch } from "../../../tests/browser/support/program.ts";
import type { Journey, StartApplication } from "../application.ts";
import { install, serve, sql } from "../install.ts";

const SETTINGS = `
INSTALLED_APPS += ["django.contrib.sites", "django.contrib.redirects"]
SITE_ID = 1
DATABASES["default"]["OPTIONS"] = {"timeout": 30, "transaction_mode": "IMMEDIATE", "init_command": "PRAGMA journal_mode=WAL"}
ALLOWED_HOSTS = ["127.0.0.1"]
`;
const SIGN_IN = `
from django.contrib.auth.models import User
from django.test import Client
client = Client()
client.force_login(User.objects.create_superuser("admin"))
print(client.session.session_key)`;

const NEW_GROUP = "insert into auth_group (name) values (:name) returning id";
const NEW_USER = `insert into auth_user (username, password, first_name, last_name, email, is_superuser, is_staff, is_active, date_joined)
  values (:name, '!', '', '', '', 0, 0, 1, '2020-01-01 00:00:00') returning id`;
const NEW_REDIRECT = "insert into django_redirect (site_id, old_path, new_path) values (1, '/' || :name, '/old')";
const CLEAN_UP = `delete from auth_group where instr(name, :name); delete from auth_user where username = :name;
  delete from django_redirect where instr(old_path, :name)`;

const save = (page: Page): Promise<void> => page.getByRole("button", { name: "Save", exact: true }).click();
const confirm = (page: Page): Promise<void> => page.getByRole("button", { name: "Yes, I’m sure" }).click();
const fill = (page: Page, label: string, text: string): Promise<void> =>
  page.getByLabel(label, { exact: true }).fill(text);
/** The message, and then the row in the list that follows it. */
const listed =
  (text: (name: string) => string): Journey["check"] =>
  async (page, name) => {
    await page.getByText("successfully").waitFor();
    await page.locator("#result_list").getByText(text(name)).first().waitFor();
  };
const gone: Journey["check"] = async (page, name) => {
  await page.getByText("successfully").waitFor();
  await page.locator("#result_list").getByText(name).waitFor({ state: "hidden" });
};

export const start: StartApplication = async () => {
  const python = join(install("pypi", "Django==5.2.20"), "bin/python");
  const [cwd, port] = [scratch(), await freePort()];
  const run = (...args: string[]): string => execFileSync(python, args, { cwd, encoding: "utf8" }).trim();
  run("-m", "django", "startproject", "site_", ".");
  appendFileSync(join(cwd, "site_/settings.py"), SETTINGS);
  run("manage.py", "migrate");
  const sessionid = run("manage.py", "shell", "--verbosity", "0", "--command", SIGN_IN);
  const stop = await serve(port, python, ["manage.py", "runserver", "--noreload", `127.0.0.1:${port}`], { cwd });

  const query = (statements: string) => (name: string) => sql(join(cwd, "db.sqlite3"), name, statements);
  const change = (statements: string) => async (name: string) => void (await query(statements)(name));
  const editing = (list: string, insert: string) => async (name: string) =>
    `/admin/${list}/${await query(insert)(name)}/change/`;
  const write = /^POST \/admin\//;

  const journeys: Record<string, Journey> = {
    "add-group": {
      prepare: async () => "/admin/auth/group/",
      steps: ['click "Add group"', 'type "{{unique}}" into "Name"', 'click "Save"'],
      async play(page, name) {
        await page.getByRole("link", { name: "Add group" }).last().click();
        await fill(page, "Name:", name);
        await save(page);
      },
      check: listed((name) => name),
      write,
      stored: query("select count(*) from auth_group where name = :name"),
      undo: change(CLEAN_UP),
    },
    "rename-group": {
      prepare: editing("auth/group", NEW_GROUP),
      steps: ['type "Crew {{unique}}" into "Name"', 'click "Save"'],
      async play(page, name) {
        await fill(page, "Name:", `Crew ${name}`);
        await save(page);
      },
      check: listed((name) => `Crew ${name}`),
      write,
      stored: query("select count(*) from auth_group where name = 'Crew ' || :name"),
      undo: change("update auth_group set name = :name where name = 'Crew ' || :name"),
    },
    "delete-group": {
      prepare: editing("auth/group", NEW_GROUP),
      steps: ['click "Delete"', 'click "Yes, I’m sure"'],
      async play(page) {
        await page.getByRole("link", { name: "Delete" }).click();
        await confirm(page);
      },
      check: gone,
      write,
      stored: query("select 1 - count(*) from auth_group where name = :name"),
      undo: change(NEW_GROUP),
    },
    "set-email": {
      prepare: editing("auth/user", NEW_USER),
      steps: ['type "{{unique}}@example.test" into "Email address"', 'click "Save"'],
      async play(page, name) {
        await fill(page, "Email address:", `${name}@example.test`);
        await save(page);
      },
      check: listed((name) => `${name}@example.test`),
      write,
      stored: query("select count(*) from auth_user where email = :name || '@example.test'"),
      undo: change("update auth_user set email = '' where username = :name"),
    },
    deactivate: {
      prepare: editing("auth/user", NEW_USER),
      steps: ['uncheck "Active"', 'click "Save"'],
      async play(page) {
        await page.getByRole("checkbox", { name: "Active" }).uncheck();
        await save(page);
      },
      check: listed((name) => name),
      write,
      stored: query("select count(*) from auth_user where username = :name and not is_active"),
      undo: change("update auth_user set is_active = 1 where username = :name"),
    },
    "save-and-stay": {
      prepare: editing("auth/user", NEW_USER),
      steps: ['type "Hiker" into "Last name"', 'click "Save and continue editing"'],
      async play(page) {
        await fill(page, "Last name:", "Hiker");
        await page.getByRole("button", { name: "Save and continue editing" }).click();
      },
      async check(page) {
        await page.getByText("successfully").waitFor();
        await page.locator("#id_last_name[value=Hiker]").waitFor();
      },
      write,
      stored: query("select count(*) from auth_user where username = :name and last_name = 'Hiker'"),
      undo: change("update auth_user set last_name = '' where username = :name"),
    },
    "add-redirect": {
      prepare: async () => "/admin/redirects/redirect/add/",
      steps: ['check "example.com"', 'type "/{{unique}}" into "Redirect from"', 'click "Save"'],
      async play(page, name) {
        await page.getByRole("radio", { name: "example.com" }).check();
        await fill(page, "Redirect from:", `/${name}`);
        await save(page);
      },
      check: listed((name) => name),
      write,
      stored: query("select count(*) from django_redirect where old_path = '/' || :name"),
      undo: change(CLEAN_UP),
    },
    "bulk-delete": {
      prepare: (name) => query(NEW_REDIRECT)(name).then(() => `/admin/redirects/redirect/?q=${name}`),
      steps: [
        'check checkbox near "/{{unique}}"',
        'select "Delete selected redirects" in "Action"',
        'click "Go"',
        'click "Yes, I’m sure"',
      ],
      async play(page, name) {
        await page.getByRole("checkbox", { name }).check();
        await page.getByLabel("Action:").selectOption("delete_selected");
        await page.getByRole("button", { name: "Go" }).click();
        await confirm(page);
      },
      check: gone,
      write: /^POST \/admin\/.*post=yes/,
      stored: query("select 1 - count(*) from django_redirect where old_path = '/' || :name"),
      undo: change(NEW_REDIRECT),
    },
  };
  return { port, cookies: { sessionid }, journeys, cleanUp: change(CLEAN_UP), stop };
};
