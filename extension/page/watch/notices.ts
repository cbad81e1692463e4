// Tracks the lines that may be messages, with the facts from which the core decides their kind.

import type { Notice } from "../../generated/types.ts";
import type { Sight } from "../see/visibility.ts";
import type { Census, Difference, Line } from "./census.ts";
import { dressOf } from "./dress.ts";
import { namesMessage } from "./marks.ts";

const MAX_STRONG = 40;
const MAX_WEAK = 30;
const MAX_GONE = 20;
/** Old unstyled text is reported only if it has one of these words. The list is broad, since the core decides. */
const TELLING =
  /\b(?:no|not|nothing|none|0|empty|error|fail|wrong|unable|cannot|invalid|incorrect|denied|sorry|oops|success|thank|unavailable)|n['’]t\b/i;
const STEP = /\bstep \d+ (?:of|\/) ?\d+/i;

interface Kept {
  line: Line;
  notice: Notice;
}

/** The circumstances in which lines were read. */
export interface Occasion {
  /** The action caused the change, as far as is known. */
  own: boolean;
  /** These elements were mutated directly, so unchanged lines may have been restyled or rewritten. */
  touched: boolean;
  rewritten: boolean;
  /** When the page changed. */
  at: number;
}

export class Notices {
  readonly #strong = new Map<Element, Kept>();
  readonly #weak = new Map<Element, Kept>();
  #gone: Notice[] = [];
  /** Every notice's text at the baseline. */
  #known = new Set<string>();
  #stepLine: Line | undefined;
  readonly #wasPlain = new WeakSet<Element>();

  constructor(private readonly census: Census) {}

  /** A line such as "Step 2 of 4". */
  get step(): string | undefined {
    return this.#stepLine?.block.isConnected && this.census.has(this.#stepLine) ? this.#stepLine.text : undefined;
  }

  take(sight: Sight, difference: Difference, occasion: Occasion): void {
    for (const line of difference.went) this.#remove(line.block, occasion.at);
    for (const line of difference.came) this.#offer(sight, line, occasion, "came");
    for (const line of difference.found) this.#offer(sight, line, occasion, "found");
    if (occasion.touched) for (const line of difference.kept) this.#offer(sight, line, occasion, "kept");
  }

  list(sight: Sight): Notice[] {
    for (const { line } of this.#all()) {
      if (!line.block.isConnected || sight.isConcealed(line.block)) this.#remove(line.block, Date.now());
    }
    const showing = this.#all().map(({ notice }) => notice);
    return [...showing, ...this.#gone.filter(({ text }) => !showing.some((notice) => notice.text === text))];
  }

  setBaseline(): void {
    this.#gone = [];
    this.#known = new Set(this.#all().map(({ notice }) => notice.text));
    for (const { notice } of this.#all()) Object.assign(notice, { beforeBaseline: true, again: false });
  }

  #all(): Kept[] {
    return [...this.#strong.values(), ...this.#weak.values()];
  }

  #offer(sight: Sight, line: Line, occasion: Occasion, how: "came" | "found" | "kept"): void {
    const { block, text, holder } = line;
    if (!holder || (holder as HTMLElement).isContentEditable === true || !/\p{L}/u.test(text)) return;
    if (text.length < 100 && STEP.test(text)) this.#stepLine = line;
    const old = (this.#strong.get(block) ?? this.#weak.get(block))?.notice;
    const facts = dressOf(sight, holder);
    const strong = !["text", "heading"].includes(facts.source) || facts.colour !== "plain" || namesMessage(facts.marks);
    const brief = text.length <= 200;
    const weak =
      brief &&
      (old !== undefined || (how === "came" && occasion.own) || facts.source === "heading" || TELLING.test(text));
    const restyled = old
      ? old.colour !== facts.colour && facts.colour !== "plain"
      : strong && this.#wasPlain.has(block);
    const afresh =
      how === "came" || restyled || (occasion.own && (occasion.rewritten || (how === "found" && occasion.touched)));
    if (strong) this.#wasPlain.delete(block);
    else this.#wasPlain.add(block);

    const again = !restyled && this.#known.has(text);
    // A message that the page re-renders by itself is not new.
    const isNews = afresh && (occasion.own || !again);
    const age = isNews ? { beforeBaseline: false, again, byItself: !occasion.own, cameAt: occasion.at } : old;
    const { beforeBaseline = true, again: repeated = false, byItself = false, cameAt = 0 } = age ?? {};
    const notice = { text, ...facts, beforeBaseline, again: repeated, byItself, cameAt, gone: false, wentAt: null };
    const [home, other, room] = strong ? [this.#strong, this.#weak, MAX_STRONG] : [this.#weak, this.#strong, MAX_WEAK];
    other.delete(block);
    if (!strong && !weak) return;
    home.set(block, { line, notice });
    if (home.size <= room) return;
    const [least] = [...home.values()].sort((a, b) => worth(a.notice) - worth(b.notice));
    if (least) home.delete(least.line.block);
  }

  #remove(block: Element, at: number): void {
    const { notice } = this.#strong.get(block) ?? this.#weak.get(block) ?? {};
    this.#strong.delete(block);
    this.#weak.delete(block);
    if (!notice || notice.beforeBaseline || this.#gone.some(({ text }) => text === notice.text)) return;
    this.#gone.push({ ...notice, gone: true, wentAt: at });
    if (this.#gone.length > MAX_GONE) this.#gone = this.#gone.sort((a, b) => worth(b) - worth(a)).slice(0, MAX_GONE);
  }
}

/** A notice's priority when there are too many to keep. */
function worth({ source, colour, text, beforeBaseline, byItself }: Notice): number {
  const bySource = source === "alert" ? 4 : source === "status" ? 2 : 0;
  return bySource + (colour === "red" ? 2 : 0) + (TELLING.test(text) ? 2 : 0) + (beforeBaseline || byItself ? 0 : 3);
}
