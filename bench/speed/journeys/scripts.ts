// The journeys as plain Playwright scripts. They wait only where the next action would otherwise come too soon.

import { chromium, type Page } from "playwright-core";

export const NOTES = Array.from({ length: 10 }, (_, index) => `Note ${index + 1}`);
export const ACCOUNT = { user: "qa", password: "Trail-mix-42" };

export async function play(script: (page: Page) => Promise<void>, browser: string, url: string): Promise<void> {
  const running = await chromium.launch({ executablePath: browser });
  const page = await running.newPage({ baseURL: url });
  page.setDefaultTimeout(60_000);
  await page.goto(url);
  await script(page);
  await running.close();
}

export async function notes(page: Page): Promise<void> {
  for (const note of NOTES) {
    await page.getByLabel("Text").fill(note);
    await page.getByRole("button", { name: "Add" }).click();
    // This polls at every frame. A locator's wait backs off, and would flatter Surefoot.
    await page.waitForFunction((text) => document.querySelector("ul")?.textContent?.endsWith(text), note);
  }
}

export async function gitea(page: Page): Promise<void> {
  const repo = `trail${Date.now()}`;
  const fill = (name: string, text: string) => page.getByRole("textbox", { name }).fill(text);
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
  const follow = (name: string) => page.getByRole("link", { name, exact: true }).click();
  const loads = (action: Promise<void>) => Promise.all([page.waitForEvent("load"), action]);

  await fill("Username or Email Address", ACCOUNT.user);
  await fill("Password", ACCOUNT.password);
  await loads(press("Sign In"));
  await page.goto("/repo/create");
  await fill("Repository Name", repo);
  await fill("Description", "Made by QA");
  await loads(press("Create Repository"));
  await page.goto(`/qa/${repo}/labels`);
  await press("New Label");
  await fill("Name", "urgent");
  await page.locator("input[name=color]").fill("#ff0000");
  await loads(press("Save"));
  await loads(page.getByRole("main").getByRole("link", { name: "Milestones" }).click());
  await loads(follow("New Milestone"));
  await fill("Title", "Spring");
  await loads(press("Create Milestone"));
  await page.goto(`/qa/${repo}/issues`);
  await loads(follow("New Issue"));
  await fill("Title", "Boots leak");
  await fill("Leave a comment", "Water gets in.");
  await loads(press("Create Issue"));
  await fill("Leave a comment", "Fixed with wax.");
  await loads(press("Comment"));
  await loads(press("Close Issue"));
  await page.goto(`/qa/${repo}/issues`);
  await loads(follow("New Issue"));
  await fill("Title", "Laces fray");
  await loads(press("Create Issue"));
  await press("Star");
  await page.getByRole("button", { name: "Unstar" }).waitFor();
  await page.goto(`/qa/${repo}/issues`);
  await loads(follow("Laces fray"));
}
