// Uptime Kuma: a Vue application whose writes are all Socket.IO messages. Its monitors here are passive and call no host.

import { execFileSync } from "node:child_process";
import { createHmac, randomUUID } from "node:crypto";
import { copyFileSync, existsSync, readdirSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Page } from "playwright-core";
import { freePort } from "../../../tests/browser/support/free-port.ts";
import { scratch } from "../../../tests/browser/support/program.ts";
import type { Journey, StartApplication } from "../application.ts";
import { install, serve, sql } from "../install.ts";

const SECRET = randomUUID();
const USER = "(select id from user where username = :name)";
const OWN = `user_id = ${USER}`;

const press = (page: Page, name: string): Promise<void> => page.getByRole("button", { name, exact: true }).click();
const message = (event: string): RegExp => new RegExp(`^42\\d+\\["${event}",`);
const newMonitor = (isActive: boolean, id?: number): string =>
  `insert into monitor (id, name, user_id, active, type, push_token, interval, retry_interval, timeout)
    values (${id ?? null}, 'Backup ' || :name, ${USER}, ${isActive}, 'push', :name, 3600, 3600, 48)`;

/** Returns the application's folder. SQLite's binding is compiled here, since the built one is on no registry. */
function installKuma(): string {
  const cwd = install("npm", "uptime-kuma@2.0.0-dev.0", "--ignore-scripts");
  if (!existsSync(join(cwd, "node_modules/@louislam/sqlite3/lib/binding"))) {
    const flags = { CFLAGS: "-O0", CXXFLAGS: "-O0", npm_config_build_from_source: "true" };
    const env = { ...process.env, ...flags, npm_config_nodedir: dirname(dirname(process.execPath)) };
    execFileSync("npm", ["rebuild", "@louislam/sqlite3"], { cwd, env, stdio: ["ignore", 2, 2] });
  }
  // This release has its last migrations in the wrong folder.
  const db = join(cwd, "node_modules/uptime-kuma/db");
  for (const file of readdirSync(db).filter((file) => file.endsWith(".sql"))) {
    renameSync(join(db, file), join(db, "old_migrations", file));
  }
  return dirname(db);
}

/** Each trial has its own user, because the server sends a user's lists to all of that user's pages. */
function signIn(username: string): Record<string, string> {
  const encode = (part: object): string => Buffer.from(JSON.stringify(part)).toString("base64url");
  const signed = `${encode({ alg: "HS256", typ: "JWT" })}.${encode({ username })}`;
  return { token: `${signed}.${createHmac("sha256", SECRET).update(signed).digest("base64url")}` };
}

export const start: StartApplication = async () => {
  const [cwd, data, port] = [installKuma(), scratch(), await freePort()];
  const database = join(data, "kuma.db");
  const query = (statements: string) => (name: string) => sql(database, name, statements);
  const change = (statements: string) => async (name: string) => void (await query(statements)(name));

  copyFileSync(join(cwd, "db/kuma.db"), database);
  await change(`insert into user (username) values (:name); insert into setting (key, value) values
    ('checkUpdate', 'false'), ('initServerTimezone', 'true'), ('jwtSecret', '${SECRET}')`)("admin");
  const args = ["server/server.js", "--host=127.0.0.1", `--port=${port}`, `--data-dir=${data}/`];
  const stop = await serve(port, process.execPath, args, {
    cwd,
    env: { ...process.env, UPTIME_KUMA_DB_TYPE: "sqlite" },
  });

  const ids = new Map<string, number>();
  /** The seed's last row gives its id to the path. */
  const at =
    (path: string, seed = "") =>
    async (name: string): Promise<string> => {
      ids.set(
        name,
        await query(`insert into user (username) values (:name); ${seed}; select last_insert_rowid()`)(name),
      );
      return path.replace(":id", String(ids.get(name)));
    };

  const journeys: Record<string, Journey> = {
    "add-monitor": {
      prepare: at("/add"),
      steps: ['select "Push" in "Monitor Type"', 'type "Backup {{unique}}" into "Friendly Name"', 'click "Save"'],
      async play(page, name) {
        await page.getByLabel("Monitor Type").selectOption("push");
        await page.getByRole("textbox", { name: "Friendly Name" }).fill(`Backup ${name}`);
        await press(page, "Save");
      },
      check: (page, name) => page.getByRole("heading", { name: `Backup ${name}` }).waitFor(),
      write: message("add"),
      stored: query(`select count(*) from monitor where ${OWN}`),
      undo: change(`delete from monitor where ${OWN}`),
    },
    "rename-monitor": {
      prepare: at("/edit/:id", newMonitor(true)),
      steps: ['type "Archive {{unique}}" into "Friendly Name"', 'click "Save"'],
      async play(page, name) {
        await page.getByRole("textbox", { name: "Friendly Name" }).fill(`Archive ${name}`);
        await press(page, "Save");
      },
      check: (page, name) => page.getByRole("link", { name: `Archive ${name}` }).waitFor(),
      write: message("editMonitor"),
      stored: query("select count(*) from monitor where name = 'Archive ' || :name"),
      undo: change(`update monitor set name = 'Backup ' || :name where ${OWN}`),
    },
    "pause-monitor": {
      prepare: at("/dashboard/:id", newMonitor(true)),
      steps: ['click "Pause"', 'click "Yes"'],
      async play(page) {
        await press(page, "Pause");
        await press(page, "Yes");
      },
      check: (page) => page.getByRole("button", { name: "Resume" }).waitFor(),
      write: message("pauseMonitor"),
      stored: query(`select count(*) from monitor where ${OWN} and not active`),
      undo: change(`update monitor set active = 1 where ${OWN}`),
    },
    "resume-monitor": {
      prepare: at("/dashboard/:id", newMonitor(false)),
      steps: ['click "Resume"'],
      play: (page) => press(page, "Resume"),
      check: (page) => page.getByRole("button", { name: "Pause" }).waitFor(),
      write: message("resumeMonitor"),
      stored: query(`select count(*) from monitor where ${OWN} and active`),
      undo: change(`update monitor set active = 0 where ${OWN}`),
    },
    "delete-monitor": {
      prepare: at("/dashboard/:id", newMonitor(true)),
      steps: ['click "Delete"', 'click "Yes"'],
      async play(page) {
        await press(page, "Delete");
        await press(page, "Yes");
      },
      check: (page, name) => page.getByRole("link", { name: `Backup ${name}` }).waitFor({ state: "hidden" }),
      write: message("deleteMonitor"),
      stored: query(`select 1 - count(*) from monitor where ${OWN}`),
      undo: (name) => change(newMonitor(true, ids.get(name)))(name),
    },
    "add-api-key": {
      prepare: at("/settings/api-keys"),
      steps: ['click "Add API Key"', 'type "Key {{unique}}" into "Name"', `check "Don't expire"`, 'click "Generate"'],
      async play(page, name) {
        await press(page, "Add API Key");
        await page.getByRole("textbox", { name: "Name" }).fill(`Key ${name}`);
        await page.getByRole("checkbox", { name: "Don't expire" }).check();
        await press(page, "Generate");
      },
      check: (page, name) => page.getByText(`Key ${name}`).waitFor(),
      write: message("addAPIKey"),
      stored: query(`select count(*) from api_key where ${OWN}`),
      undo: change(`delete from api_key where ${OWN}`),
    },
    "rename-tag": {
      prepare: at("/settings/tags", "insert into tag (name, color) values ('Old ' || :name, '#2563EB')"),
      steps: ['click "Old {{unique}}"', 'type "New {{unique}}" into "Name"', 'click "Save"'],
      async play(page, name) {
        await page.locator(".tags-list").getByText(`Old ${name}`).click();
        await page.getByRole("textbox", { name: "Name" }).fill(`New ${name}`);
        await press(page, "Save");
      },
      check: (page, name) => page.locator(".tags-list").getByText(`New ${name}`).waitFor(),
      write: message("editTag"),
      stored: query("select count(*) from tag where name = 'New ' || :name"),
      undo: change("update tag set name = 'Old ' || :name where name = 'New ' || :name"),
    },
    "add-status-page": {
      prepare: at("/add-status-page"),
      steps: ['type "Shop {{unique}}" into "Name"', 'type "{{unique}}" into "Slug"', 'click "Next"'],
      async play(page, name) {
        await page.getByRole("textbox", { name: "Name" }).fill(`Shop ${name}`);
        await page.getByRole("textbox", { name: "Slug" }).fill(name);
        await press(page, "Next");
      },
      check: (page, name) => page.getByRole("heading", { name: `Shop ${name}` }).waitFor(),
      write: message("addStatusPage"),
      stored: query("select count(*) from status_page where slug = :name"),
      undo: change("delete from status_page where slug = :name"),
    },
  };
  return {
    port,
    localStorage: signIn,
    errorAnswer: (write) =>
      `43${write.match(/^42(\d+)/)?.[1]}${JSON.stringify([{ ok: false, msg: "SQLITE_BUSY: database is locked" }])}`,
    journeys,
    // Only tags and status pages are listed for all users.
    cleanUp: change("delete from tag where name like '% ' || :name; delete from status_page where slug = :name"),
    stop,
  };
};
