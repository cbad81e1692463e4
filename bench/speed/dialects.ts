// Formats the scripted model's choice as each tool expects it.

import { type Choice, type Move, VIEWPORT } from "./cases.ts";
import { fromPeer } from "./install.ts";
import type { PageState } from "./model.ts";
import { CONTROL } from "./pages.ts";

export interface Reply {
  content: string | null;
  tool_calls?: object[];
}

export interface Dialect {
  /** `page` is the newest observation, in which a move's target must be found as a model would find it. */
  say(choice: Choice, page: string): Reply;
  /** Several moves in one reply. */
  sayAll?(moves: Move[], page: string): Reply;
  /** The reply, if a request with this schema asks for a verdict on the whole run. */
  verdict?(schema: string): Reply | undefined;
  /** Reads the state from the screenshot, for a tool that sends no page text. */
  sees?(dataUrl: string): Promise<PageState>;
  /** The tool asks for no moves, and only shows the model where it ends. */
  hasOwnMoves?: boolean;
}

type Sharp = (image: Buffer) => {
  extract(area: Record<"left" | "top" | "width" | "height", number>): { raw(): { toBuffer(): Promise<Buffer> } };
};

function json(value: object): Reply {
  return { content: JSON.stringify(value) };
}

/** The tool's own handle on a control: the first group in the last match of the pattern. */
function handle(page: string, pattern: string): string {
  const found = [...page.matchAll(new RegExp(pattern, "g"))].at(-1)?.[1];
  if (found === undefined) throw new Error(`the observation has nothing like ${pattern}`);
  return found;
}

function index({ name }: Move, page: string): number {
  return Number(handle(page, String.raw`\[(\d+)\]<(?:button|input)[^[]*?${name}`));
}

/** browser-use and page-agent differ here only in what they call two actions. */
function indexed(choice: Choice, page: string, click: string, type: string): object {
  switch (choice.verb) {
    case "click":
      return { [click]: { index: index(choice, page) } };
    case "type":
      return { [type]: { index: index(choice, page), text: choice.text } };
    case "wait":
      return { wait: { seconds: 1 } };
    case "done":
      return { done: { text: "Done.", success: true } };
  }
}

const REFLECTION = { evaluation_previous_goal: "Fine.", memory: "Nothing.", next_goal: "Go on." };

const CALM = { state: "ready", confidence: "high", explanation: "Fine.", succeeded: true, reason: "It is next." };

function hintedSteps(moves: Move[], page: string): Reply {
  const steps = moves.map((move) => {
    const target = handle(page, String.raw`(\[[A-Z]+\]) (?:button|textbox) "${move.name}"`);
    return move.verb === "type" ? `type "${move.text}" into ${target}` : `click ${target}`;
  });
  return json({ ...CALM, steps });
}

export const DIALECTS = {
  surefoot: {
    say(choice, page) {
      if (choice.verb === "wait") return json({ ...CALM, state: "loading" });
      return choice.verb === "done" ? json({ ...CALM, done: "Done." }) : hintedSteps([choice], page);
    },
    sayAll: hintedSteps,
    verdict: (schema) => (schema.includes('"give_up"') ? undefined : json({ explanation: "Fine.", succeeded: true })),
  },
  /** For the drivers that bring their own loop. */
  hosted: {
    say: (choice, page) =>
      json({ ...choice, ref: "name" in choice && handle(page, `(?:button|textbox) "${choice.name}".*?ref=(\\w+)`) }),
  },
  script: { say: json, hasOwnMoves: true },
  stagehand: {
    say(choice, page) {
      if (!("name" in choice)) return json({ action: null, twoStep: false, again: choice.verb === "wait" });
      const elementId = handle(page, String.raw`\[(\d+-\d+)\] (?:button|textbox): ${choice.name}`);
      const how =
        choice.verb === "type" ? { method: "fill", arguments: [choice.text] } : { method: "click", arguments: [] };
      return json({ action: { elementId, description: choice.name, ...how }, twoStep: false });
    },
  },
  browserUse: {
    say: (choice, page) =>
      json({ thinking: "Fine.", ...REFLECTION, action: [indexed(choice, page, "click", "input")] }),
    verdict: (schema) =>
      schema.includes('"verdict"')
        ? json({
            reasoning: "Fine.",
            verdict: true,
            failure_reason: "",
            impossible_task: false,
            reached_captcha: false,
          })
        : undefined,
  },
  pageAgent: {
    say(choice, page) {
      const action = indexed(choice, page, "click_element_by_index", "input_text");
      const call = { name: "AgentOutput", arguments: JSON.stringify({ ...REFLECTION, action }) };
      return { content: null, tool_calls: [{ id: "call", type: "function", function: call }] };
    },
  },
  midscene: {
    say(choice) {
      const plan = "<planning>Fine.</planning>";
      const act = (type: string, parameters: object): Reply => ({
        content: `${plan}<log>Next.</log><action-type>${type}</action-type><action-param-json>${JSON.stringify(parameters)}</action-param-json>`,
      });
      if (choice.verb === "done") return { content: `${plan}<complete success="true">Done.</complete>` };
      if (choice.verb === "wait") return act("Sleep", { timeMs: 300 });
      // Its boxes are in thousandths of the viewport.
      const corner = (x: number, y: number) =>
        [x / VIEWPORT.width, y / VIEWPORT.height].map((n) => Math.round(n * 1000));
      const { left, width, height } = CONTROL;
      const bbox = [...corner(left, choice.top), ...corner(left + width, choice.top + height)];
      const locate = { prompt: choice.name, bbox };
      return choice.verb === "type" ? act("Input", { locate, value: choice.text }) : act("Tap", { locate });
    },
    async sees(dataUrl) {
      const image = fromPeer<Sharp>("midscene", "sharp")(Buffer.from(dataUrl.slice(dataUrl.indexOf(",")), "base64"));
      const [red = 0, green = 0] = await image.extract({ left: 20, top: 400, width: 1, height: 1 }).raw().toBuffer();
      if (Math.abs(red - green) < 25) return "other";
      return green > red ? "result" : "spinner";
    },
  },
} satisfies Record<string, Dialect>;
