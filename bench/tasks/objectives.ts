// Twelve objectives on Gitea. Each has a repository of its own, and a check of what Gitea has stored afterwards.

import assert from "node:assert/strict";
import type { Api, Item } from "./gitea.ts";

export interface Task {
  objective: string;
  /** `repo` calls the API under the task's repository. */
  prepare?(repo: Api): Promise<unknown>;
  /** Throws unless just what was asked for is stored. `rows` is the file of a task that has `out`. */
  check(repo: Api, result: { answer: string; rows: string }): Promise<void>;
  out?: true;
}

const THINGS = "Tent Stove Rope Lamp Map Boot Flask Tarp Knife".split(" ");
const FAULTS = "leaks rattles fades bends sticks".split(" ");
const BACKLOG = FAULTS.flatMap((fault) => THINGS.map((thing) => `${thing} ${fault}`));

const LABELS = [
  ["bug", "ee0701", "Something is broken"],
  ["docs", "0075ca", "The manual"],
  ["design", "a2eeef", "How it looks"],
  ["speed", "fbca04", "Too slow"],
  ["safety", "b60205", "Somebody could get hurt"],
  ["later", "cccccc", "Not this season"],
] as const;
const MILESTONES = [
  ["Spring", "2027-03-31", "Tents"],
  ["Summer", "2027-06-30", "Stoves"],
  ["Autumn", "2027-09-30", "Lamps"],
  ["Winter", "2027-12-31", "Boots"],
  ["Thaw", "2028-02-29", "Ropes"],
  ["Harvest", "2028-08-31", "Maps"],
] as const;
const REPORTS = THINGS.slice(0, 7).map((thing, at) => [`${thing} order is late`, `Order ${410 + at} has not come.`]);

async function addIssues(repo: Api, titles: string[]): Promise<void> {
  for (const title of titles) await repo("/issues", { title });
}

/** Oldest first. */
async function issues(repo: Api): Promise<Item[]> {
  return (await repo<Item[]>("/issues?state=all&type=issues&limit=50")).sort((a, b) => a.id - b.id);
}

async function comments(repo: Api, issue: number): Promise<string[]> {
  return (await repo<Item[]>(`/issues/${issue}/comments`)).map((comment) => comment.body.trim());
}

const sorted = (lists: readonly (readonly unknown[])[]): string[] => lists.map((list) => list.join("|")).sort();
const listed = (lists: readonly (readonly string[])[]): string => lists.map((list) => list.join(", ")).join("; ");

export const TASKS: Record<string, Task> = {
  "one-issue": {
    objective:
      'Open an issue titled "Zip is stuck" with the text "It happens in the cold.", label it bug, and assign it to me.',
    prepare: (repo) => repo("/labels", { name: "bug", color: "ee0701" }),
    async check(repo) {
      const facts = ({ title, body, labels, assignees }: Item) => [title, body, labels[0]?.name, assignees?.[0]?.login];
      assert.deepEqual((await issues(repo)).map(facts), [["Zip is stuck", "It happens in the cold.", "bug", "qa"]]);
    },
  },
  "find-and-close": {
    objective: 'Find the issue about the rope that leaks, comment "Ropes cannot leak." on it, and close it.',
    prepare: (repo) => addIssues(repo, BACKLOG),
    async check(repo) {
      const closed = (await issues(repo)).filter((issue) => issue.state === "closed");
      assert.deepEqual(
        [closed.map((issue) => issue.title), await comments(repo, 3)],
        [["Rope leaks"], ["Ropes cannot leak."]],
      );
    },
  },
  count: {
    objective: "How many open issues are about a tent? Answer with the number alone.",
    async prepare(repo) {
      await addIssues(repo, BACKLOG);
      await repo("/issues/10", { state: "closed" }, "PATCH");
    },
    check: async (_, { answer }) => assert.match(answer, /^\D*4\D*$/),
  },
  export: {
    objective: "Give me all the open issues of this repository.",
    out: true,
    prepare: (repo) => addIssues(repo, BACKLOG),
    async check(_, { rows }) {
      const titles = rows
        .trim()
        .split("\n")
        .map((line) => BACKLOG.find((title) => line.includes(title)));
      assert.deepEqual(titles.sort(), BACKLOG.toSorted());
    },
  },
  settings: {
    objective:
      'Set this repository\'s description to "Gear notes" and its website to https://gear.example, and turn its wiki off.',
    async check(repo) {
      const { description, website, has_wiki } = await repo("");
      assert.deepEqual([description, website, has_wiki], ["Gear notes", "https://gear.example", false]);
    },
  },
  "new-file": {
    objective:
      'Add a file docs/packing.txt with the two lines "tent" and "stove", committed straight to the main branch.',
    check: async (repo) => assert.equal(atob((await repo("/contents/docs/packing.txt")).content).trim(), "tent\nstove"),
  },
  release: {
    objective: 'Publish a pre-release with the tag v0.1, the title "First trail" and the notes "For testers only."',
    async check(repo) {
      const facts = ({ tag_name, name, body, prerelease }: Item) => [tag_name, name, body, prerelease];
      assert.deepEqual((await repo<Item[]>("/releases")).map(facts), [
        ["v0.1", "First trail", "For testers only.", true],
      ]);
    },
  },
  "pull-request": {
    objective: 'Open a pull request from the branch route into main, titled "Add the route", and merge it.',
    prepare: (repo) => repo("/contents/route.txt", { content: btoa("north\n"), new_branch: "route" }),
    async check(repo) {
      const pulls = await repo<Item[]>("/pulls?state=all");
      assert.deepEqual(
        pulls.map(({ title, merged }) => [title, merged]),
        [["Add the route", true]],
      );
    },
  },
  "many-labels": {
    objective: `Create these labels, each with its colour and description: ${listed(LABELS)}.`,
    async check(repo) {
      const labels = await repo<Item[]>("/labels");
      assert.deepEqual(
        sorted(labels.map(({ name, color, description }) => [name, color, description])),
        sorted(LABELS),
      );
    },
  },
  "many-milestones": {
    objective: `Create these milestones, each with its due date and description: ${listed(MILESTONES)}.`,
    async check(repo) {
      const facts = ({ title, due_on, description }: Item) => [title, due_on?.slice(0, 10), description];
      assert.deepEqual(sorted((await repo<Item[]>("/milestones")).map(facts)), sorted(MILESTONES));
    },
  },
  "many-issues": {
    objective: `Open these issues, each with its title and text: ${REPORTS.map(([title, body]) => `"${title}", "${body}"`).join("; ")}`,
    check: async (repo) =>
      assert.deepEqual(sorted((await issues(repo)).map(({ title, body }) => [title, body])), sorted(REPORTS)),
  },
  "many-replies": {
    objective:
      'On each of the nine open issues about something that fades, comment "Use the new dye for the" followed by that ' +
      "thing in lower case, and close the issue. Leave the others alone.",
    prepare: (repo) => addIssues(repo, BACKLOG),
    async check(repo) {
      for (const [at, { title, state }] of (await issues(repo)).entries()) {
        const [thing, fault] = title.toLowerCase().split(" ");
        const wanted = fault === "fades" ? ["closed", `Use the new dye for the ${thing}`] : ["open"];
        assert.deepEqual(
          [state, ...(await comments(repo, at + 1)).map((text) => text.replace(/\.$/, ""))],
          wanted,
          title,
        );
      }
    },
  },
};
