// A long flow in a real application.

import { type Item, startGitea } from "../../tasks/gitea.ts";
import { installGitea } from "../../truth/apps/gitea.ts";
import { compileScript, type Journey, runFlows, timed, type Way, writeFlows } from "./journey.ts";
import { ACCOUNT } from "./scripts.ts";

const REPO = "/qa/trail{{unique}}";
const STEPS = [
  `type "${ACCOUNT.user}" into "Username or Email Address"`,
  `type "${ACCOUNT.password}" into "Password"`,
  'click button "Sign In"',
  'go to "/repo/create"',
  'type "trail{{unique}}" into "Repository Name"',
  'type "Made by QA" into "Description"',
  'click button "Create Repository"',
  `go to "${REPO}/labels"`,
  'click "New Label"',
  'type "urgent" into "Name"',
  'type "#ff0000" into "Color"',
  'click "Save"',
  'click "Milestones" near "Labels"',
  'click "New Milestone"',
  'type "Spring" into "Title"',
  'click "Create Milestone"',
  `go to "${REPO}/issues"`,
  'click "New Issue"',
  'type "Boots leak" into "Title"',
  'type "Water gets in." into "Leave a comment"',
  'click "Create Issue"',
  'type "Fixed with wax." into "Leave a comment"',
  'click button "Comment"',
  'click "Close Issue"',
  `go to "${REPO}/issues"`,
  'click "New Issue"',
  'type "Laces fray" into "Title"',
  'click "Create Issue"',
  'click "Star"',
  `go to "${REPO}/issues"`,
  'click "Laces fray"',
];

export const gitea: Journey = {
  title: `A ${STEPS.length}-step Gitea flow, over the same journey in Playwright`,
  target: 1.1,
  runs: 3,
  async start() {
    const { url, api, stop } = await startGitea(installGitea());
    const signIn = `${url}/user/login`;
    const [flows, script] = [writeFlows(signIn, [STEPS]), await compileScript("gitea", signIn)];
    const checked =
      (work: () => Promise<unknown>): Way =>
      async () => {
        const took = await timed(work);
        const [repo, ...others] = await api<Item[]>("/user/starred");
        const issues = await api<Item[]>(`/repos/qa/${repo?.name}/issues?state=all`);
        const stored = issues.map(({ title, state }) => `${title}: ${state}`).join();
        if (others.length || stored !== "Laces fray: open,Boots leak: closed") throw new Error(`Gitea has ${stored}`);
        await api(`/repos/qa/${repo?.name}`, undefined, "DELETE");
        return took;
      };
    return { measured: checked(() => runFlows(flows)), baseline: checked(script), stop };
  },
};
