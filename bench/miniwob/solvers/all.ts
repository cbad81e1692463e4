// Every task's solver, and the reasons why some tasks have none.

import type { Solvers } from "../page.ts";
import { APPS } from "./apps.ts";
import { CLICKS } from "./clicks.ts";
import { DRAGS } from "./drags.ts";
import { EMAIL } from "./email.ts";
import { FORMS } from "./forms.ts";
import { PICTURES } from "./pictures.ts";
import { PUZZLES } from "./puzzles.ts";
import { WIDGETS } from "./widgets.ts";

export const SOLVERS: Solvers = {
  ...CLICKS,
  ...FORMS,
  ...WIDGETS,
  ...DRAGS,
  ...EMAIL,
  ...APPS,
  ...PUZZLES,
  ...PICTURES,
};

const REAL_TIME = "it runs in real time, and a step waits for the page and verifies";
const EXACT = "the reward is 1 only for a point that is right to a fraction of a pixel";
const LANGUAGE = "it takes an understanding of free language";

export const NO_SOLVER: Record<string, string> = {
  "bisect-angle": EXACT,
  "button-delay": REAL_TIME,
  "chase-circle": REAL_TIME,
  "circle-center": EXACT,
  "click-checkboxes-soft": LANGUAGE,
  "click-menu-2": "half of its requests show an icon, which takes a model to recognise",
  "drag-cube": "it takes a model to see which face of a spinning cube is in front",
  "draw-circle": "`drag` goes in a straight line",
  "email-inbox-forward-nl-turk": LANGUAGE,
  "email-inbox-nl-turk": LANGUAGE,
  "find-midpoint": EXACT,
  "hover-shape": REAL_TIME,
  "moving-items": REAL_TIME,
  "number-checkboxes": "it takes a model to read the small picture of the pattern",
  "right-angle": EXACT,
  "simon-says": REAL_TIME,
  "stock-market": REAL_TIME,
  "tic-tac-toe": "a win takes a mistake by the opponent, which is down to chance",
  "use-colorwheel-2": "the reward is 1 only for the exact colour, which a JPEG does not keep",
};
