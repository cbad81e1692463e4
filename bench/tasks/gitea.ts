// A new Gitea on loopback, and its API.

import { execFileSync, spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { freePort } from "../../tests/browser/support/free-port.ts";
import { scratch } from "../../tests/browser/support/program.ts";
import { until } from "../../tests/browser/support/until.ts";

export const USER = "qa";
export const PASSWORD = "Trail-mix-42";

/** The fields of Gitea's answers that the tasks read. */
export interface Item {
  id: number;
  name: string;
  title: string;
  body: string;
  state: string;
  color: string;
  description: string;
  due_on: string | null;
  labels: Item[];
  milestone: Item | null;
  login: string;
  assignees: Item[] | null;
  content: string;
  tag_name: string;
  prerelease: boolean;
  private: boolean;
  website: string;
  has_wiki: boolean;
  merged: boolean;
}

export type Api = <Answer = Item>(path: string, body?: object, method?: string) => Promise<Answer>;

export interface Gitea {
  url: string;
  database: string;
  api: Api;
  stop(): void;
}

/** `origin` is that of a proxy in front of it. */
export async function startGitea(program = "gitea", origin?: string): Promise<Gitea> {
  const [home, port] = [scratch(), await freePort()];
  const [url, settings] = [`http://127.0.0.1:${port}`, join(home, "app.ini")];
  const sections = {
    DEFAULT: { RUN_USER: userInfo().username, I_AM_BEING_UNSAFE_RUNNING_AS_ROOT: true },
    server: {
      HTTP_ADDR: "127.0.0.1",
      HTTP_PORT: port,
      ROOT_URL: `${origin ?? url}/`,
      OFFLINE_MODE: true,
      DISABLE_SSH: true,
    },
    database: { DB_TYPE: "sqlite3", PATH: join(home, "gitea.db") },
    // The default hash is slow on purpose, and the API computes it for every call.
    security: { INSTALL_LOCK: true, PASSWORD_HASH_ALGO: "pbkdf2_v1" },
    "cron.update_checker": { ENABLED: false },
  };
  const section = ([name, values]: [string, object]): string =>
    `[${name}]\n${Object.entries(values)
      .map((pair) => `${pair.join(" = ")}\n`)
      .join("")}`;
  writeFileSync(settings, Object.entries(sections).map(section).join(""));
  const options = { env: { ...process.env, HOME: home, GITEA_WORK_DIR: home }, stdio: "ignore" } as const;
  const gitea = (words: string) => execFileSync(program, ["-c", settings, ...words.split(" ")], options);
  gitea("migrate");
  for (const name of [USER, "bob"]) {
    gitea(
      `admin user create --username ${name} --password ${PASSWORD} --email ${name}@example.test --must-change-password=false`,
    );
  }
  const server = spawn(program, ["-c", settings, "web"], options);
  process.on("exit", () => server.kill());
  await until(() =>
    fetch(url).then(
      (response) => response.ok,
      () => false,
    ),
  );

  const headers = { authorization: `Basic ${btoa(`${USER}:${PASSWORD}`)}`, "content-type": "application/json" };
  const api: Api = async (path, body, method = body ? "POST" : "GET") => {
    const response = await fetch(`${url}/api/v1${path}`, { method, headers, body: body ? JSON.stringify(body) : null });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return JSON.parse((await response.text()) || "null");
  };
  return { url, database: sections.database.PATH, api, stop: () => void server.kill() };
}
