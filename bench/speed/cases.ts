// The work that every tool is given.

/** What the scripted model wants done. `top` is where the control stands, for a tool that sees only pixels. */
export type Move =
  { verb: "click"; name: string; top: number } | { verb: "type"; name: string; top: number; text: string };
export type Choice = Move | { verb: "wait" } | { verb: "done" };

export interface Job {
  kind: "login" | "flow" | "wait" | "look" | "long";
  path: string;
  objective: string;
  moves: Move[];
  /** The model gives all the moves in its first reply. */
  isBatched?: boolean;
  /** Of a look: words that the observation must hold, unless it is a picture alone. */
  shows?: string;
}

export interface Case extends Job {
  /** How often surefoot and the plain script run it, and how often a peer does. */
  runs: number;
  peerRuns: number;
}

export const VIEWPORT = { width: 1280, height: 800 };
export const ACCOUNT = { email: "ada@example.test", password: "correct-horse" };
/** The text that a page shows while it is busy, and once it has its result. */
export const SHOWS = { spinner: "One moment", result: "Here it is" };
export const TURNS = 30;

const login = {
  path: "/login",
  objective: `Dismiss the cookie banner, sign in as ${ACCOUNT.email} with password ${ACCOUNT.password}, and check that the dashboard shows.`,
  moves: [
    { verb: "click", name: "Accept cookies", top: 720 },
    { verb: "type", name: "Email", top: 230, text: ACCOUNT.email },
    { verb: "type", name: "Password", top: 320, text: ACCOUNT.password },
    { verb: "click", name: "Sign in", top: 400 },
  ],
} satisfies Partial<Job>;
const wait = {
  kind: "wait",
  objective: "Have the report loaded, then finish.",
  moves: [{ verb: "click", name: "Load report", top: 400 }],
  runs: 5,
  peerRuns: 5,
} satisfies Partial<Case>;
const look = { kind: "look", objective: "Look at the page, then finish.", moves: [] } satisfies Partial<Job>;

export const CASES = {
  login: { ...login, kind: "login", runs: 9, peerRuns: 3 },
  batched: { ...login, kind: "login", isBatched: true, runs: 9, peerRuns: 0 },
  flow: { ...login, kind: "flow", runs: 9, peerRuns: 0 },
  request: { ...wait, path: "/request" },
  timer: { ...wait, path: "/timer" },
  long: {
    kind: "long",
    path: "/chapters",
    objective: `Leaf through to chapter ${TURNS}, then finish.`,
    moves: Array.from({ length: TURNS - 1 }, () => ({ verb: "click", name: "Next", top: 400 })),
    runs: 1,
    peerRuns: 1,
  },
  docs: { ...look, path: "/docs/std/vec/struct.Vec.html", shows: "Vec", runs: 5, peerRuns: 1 },
  table: { ...look, path: "/orders/5000", shows: "Order 7", runs: 5, peerRuns: 1 },
  huge: { ...look, path: "/orders/50000", shows: "Order 7", runs: 3, peerRuns: 0 },
} satisfies Record<string, Case>;
export type CaseName = keyof typeof CASES;
