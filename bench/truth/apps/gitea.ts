// Gitea: pages from the server, whose forms are posted by the browser or by its scripts.

import { join } from "node:path";
import type { Page } from "playwright-core";
import { PASSWORD, startGitea, USER } from "../../tasks/gitea.ts";
import type { Journey, StartApplication } from "../application.ts";
import { install, sql } from "../install.ts";

const REPO = "(select id from repository where name = :name)";
const ISSUE = `(select id from issue where repo_id = ${REPO})`;

const press = (page: Page, name: string): Promise<void> => page.getByRole("button", { name, exact: true }).click();
const shows =
  (selector: string, text: string): Journey["check"] =>
  (page) =>
    page.locator(selector).getByText(text).first().waitFor();

async function signIn(url: string): Promise<Record<string, string>> {
  const body = new URLSearchParams({ user_name: USER, password: PASSWORD });
  const { headers } = await fetch(`${url}/user/login`, { method: "POST", body, redirect: "manual" });
  const session = headers.getSetCookie().findLast((cookie) => cookie.startsWith("i_like_gitea="));
  return { i_like_gitea: session?.split(/[=;]/)[1] ?? "" };
}

export const installGitea = (): string => join(install("conda-forge", "gitea=1.25.5"), "bin/gitea");

export const start: StartApplication = async (origin) => {
  const { url, database, api, stop } = await startGitea(installGitea(), origin);
  const query = (statements: string) => (name: string) => sql(database, name, statements);
  const change = (statements: string) => async (name: string) => void (await query(statements)(name));
  const inRepo =
    (path: string, seeds: Record<string, object> = {}) =>
    async (name: string) => {
      await api("/user/repos", { name });
      for (const [list, item] of Object.entries(seeds)) await api(`/repos/${USER}/${name}/${list}`, item);
      return `/${USER}/${name}${path}`;
    };
  const atIssue = inRepo("/issues/1", { issues: { title: "Boots leak" } });
  const LABEL = { name: "urgent", color: "#ff0000" };

  const journeys: Record<string, Journey> = {
    "new-issue": {
      prepare: inRepo("/issues/new"),
      steps: ['type "Boots leak" into "Title"', 'click "Create Issue"'],
      async play(page) {
        await page.getByPlaceholder("Title").fill("Boots leak");
        await press(page, "Create Issue");
      },
      check: shows("h1", "Boots leak"),
      write: /^POST \S+\/issues\/new/,
      stored: query(`select count(*) from issue where repo_id = ${REPO}`),
      undo: async (name) => void (await api(`/repos/${USER}/${name}/issues/1`, undefined, "DELETE")),
    },
    comment: {
      prepare: atIssue,
      steps: ['type "Fixed with wax." into "Leave a comment"', 'click button "Comment"'],
      async play(page) {
        await page.getByRole("textbox", { name: "Leave a comment" }).fill("Fixed with wax.");
        await press(page, "Comment");
      },
      check: shows(".comment .render-content", "Fixed with wax."),
      write: /^POST \S+\/comments/,
      stored: query(`select count(*) from comment where issue_id = ${ISSUE}`),
      undo: change(`delete from comment where issue_id = ${ISSUE}`),
    },
    "close-issue": {
      prepare: atIssue,
      steps: ['click "Close Issue"'],
      play: (page) => press(page, "Close Issue"),
      check: shows(".issue-state-label", "Closed"),
      write: /^POST \S+\/comments/,
      stored: query(`select count(*) from issue where repo_id = ${REPO} and is_closed`),
      undo: change(`update issue set is_closed = 0 where repo_id = ${REPO}; delete from comment where issue_id = ${ISSUE};
        update repository set num_closed_issues = 0 where name = :name`),
    },
    "retitle-issue": {
      prepare: atIssue,
      steps: ['click button "Edit"', 'type "Soles split" into textbox near "Save"', 'click "Save"'],
      async play(page) {
        await press(page, "Edit");
        await page.locator("#issue-title-editor").getByRole("textbox").fill("Soles split");
        await press(page, "Save");
      },
      check: shows("h1", "Soles split"),
      write: /^POST \S+\/title/,
      stored: query(`select count(*) from issue where repo_id = ${REPO} and name = 'Soles split'`),
      undo: change(
        `update issue set name = 'Boots leak' where repo_id = ${REPO}; delete from comment where issue_id = ${ISSUE}`,
      ),
    },
    "new-label": {
      prepare: inRepo("/labels"),
      steps: ['click "New Label"', 'type "urgent" into "Name"', 'type "#ff0000" into "Color"', 'click "Save"'],
      async play(page) {
        await press(page, "New Label");
        await page.getByRole("textbox", { name: "Name" }).fill("urgent");
        await page.locator("input[name=color]").fill("#ff0000");
        await press(page, "Save");
      },
      check: shows(".issue-label-list", "urgent"),
      write: /^POST \S+\/labels\/new/,
      stored: query(`select count(*) from label where repo_id = ${REPO}`),
      undo: change(`delete from label where repo_id = ${REPO}`),
    },
    "delete-label": {
      prepare: inRepo("/labels", { labels: LABEL }),
      steps: ['click "Delete" near "urgent"', 'click "Confirm"'],
      async play(page) {
        await page.locator(".issue-label-list").getByText("Delete").click();
        await press(page, "Confirm");
      },
      check: (page) => page.locator(".issue-label-list").getByText("urgent").waitFor({ state: "hidden" }),
      write: /^POST \S+\/labels\/delete/,
      stored: query(`select 1 - count(*) from label where repo_id = ${REPO}`),
      undo: async (name) => void (await api(`/repos/${USER}/${name}/labels`, LABEL)),
    },
    star: {
      prepare: inRepo("/issues"),
      steps: ['click "Star"'],
      play: (page) => press(page, "Star"),
      check: (page) => page.getByRole("button", { name: "Unstar" }).waitFor(),
      write: /^POST \S+\/action\/star/,
      stored: query(`select count(*) from star where repo_id = ${REPO}`),
      undo: async (name) => void (await api(`/user/starred/${USER}/${name}`, undefined, "DELETE")),
    },
    "new-milestone": {
      prepare: inRepo("/milestones/new"),
      steps: ['type "Spring" into "Title"', 'click "Create Milestone"'],
      async play(page) {
        await page.getByPlaceholder("Title").fill("Spring");
        await press(page, "Create Milestone");
      },
      check: shows(".milestone-list", "Spring"),
      write: /^POST \S+\/milestones\/new/,
      stored: query(`select count(*) from milestone where repo_id = ${REPO}`),
      undo: change(`delete from milestone where repo_id = ${REPO}`),
    },
  };
  // Each trial has a repository of its own, which no other trial's page lists.
  return { port: Number(new URL(url).port), cookies: await signIn(url), journeys, cleanUp: async () => {}, stop };
};
