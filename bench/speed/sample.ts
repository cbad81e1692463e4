// One run of one case by one tool, timed from outside and checked against what the page and the server saw.

import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { ACCOUNT, type Job, TURNS, VIEWPORT } from "./cases.ts";
import { type Call, Model } from "./model.ts";
import type { Session } from "./session.ts";
import type { Site } from "./site.ts";
import type { Tool } from "./tools.ts";

export interface Sample {
  /** A login: until the tool returned. A look: until the model had it. A wait: from the result until the model had it. */
  ms: number;
  /** The model's calls, with times from the start. */
  calls: Call[];
  /** Of a wait: the next observation showed the result. */
  waited?: boolean;
}

let opened = 0;

export async function sample(tool: Tool, job: Job, session: Session, site: Site): Promise<Sample> {
  const model = new Model(job, tool.dialect);
  [site.model, site.logins] = [model, []];
  const query = `?visit=${++opened}`;
  const open = () => session.order({ open: site.url + job.path + query, job });
  await (job.kind === "look" ? site.word(query, open) : open());
  await sleep(job.kind === "look" ? 1000 : 200);

  const started = Date.now();
  await session.order("work");
  const ended = Date.now();

  const calls = model.calls.map((call) => ({ ...call, at: call.at - started }));
  const turns = calls.filter((call) => !call.judges);
  const leave = () => session.order({ open: `${site.url}/idle` });
  if (job.kind === "look") {
    await leave();
    // Taking a large page down must not be charged to the next tool.
    await sleep(500);
    const [first] = turns;
    const isPicture = tool.dialect.sees !== undefined || first?.text === 0;
    if (!first || !(isPicture ? first.hasImage : model.requests[0]?.includes(`${job.shows}`))) {
      throw new Error("the model was not shown the page");
    }
    return { ms: first.at, calls };
  }
  const word = await site.word(query, leave);
  if (job.kind === "long") {
    if (word !== TURNS) throw new Error(`it got to chapter ${word}, not ${TURNS}`);
    return { ms: ended - started, calls };
  }
  if (job.kind === "wait") {
    const next = turns.at(-1);
    if (!next || next.sight === "other") throw new Error("the model saw neither the spinner nor the result");
    const waited = next.sight === "result" && word !== null;
    return { ms: waited ? started + next.at - word : Number.NaN, calls, waited };
  }
  if (!isDeepStrictEqual(site.logins, [{ ...ACCOUNT, banner: false, ...VIEWPORT }])) {
    throw new Error(`the server did not get exactly one right login: ${JSON.stringify(site.logins)}`);
  }
  if (word === null || word > ended) throw new Error("it returned before the dashboard showed");
  return { ms: ended - started, calls };
}
