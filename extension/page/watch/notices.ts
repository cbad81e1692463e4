// Tracks the lines that may be messages, with the facts from which the core decides their kind.

import type { Notice } from "../../generated/types.ts";
import type { Layout } from "../see/layout.ts";
import { hasMessageWord } from "./class-words.ts";
import { messageStyleOf } from "./message-style.ts";
import type { Line, TextDiff, TextTracker } from "./text-tracker.ts";

const MAX_STRONG = 40;
const MAX_WEAK = 30;
const MAX_GONE = 20;
/** Old unstyled text is reported only if it has one of these words. The list is broad, since the core decides. */
const KEYWORDS =
  /\b(?:no|not|nothing|none|0|empty|error|fail|wrong|unable|cannot|invalid|incorrect|denied|sorry|oops|success|thank|unavailable)|n['’]t\b/i;
const STEP = /\bstep \d+ (?:of|\/) ?\d+/i;

interface Kept {
  line: Line;
  notice: Notice;
}

/** The circumstances in which lines were read. */
export interface ReadContext {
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

  constructor(private readonly textTracker: TextTracker) {}

  /** A line such as "Step 2 of 4". */
  get step(): string | undefined {
    return this.#stepLine?.block.isConnected && this.textTracker.has(this.#stepLine) ? this.#stepLine.text : undefined;
  }

  take(layout: Layout, diff: TextDiff, context: ReadContext): void {
    for (const line of diff.went) this.#remove(line.block, context.at);
    for (const line of diff.came) this.#offer(layout, line, context, "came");
    for (const line of diff.found) this.#offer(layout, line, context, "found");
    if (context.touched) for (const line of diff.kept) this.#offer(layout, line, context, "kept");
  }

  list(layout: Layout): Notice[] {
    for (const { line } of this.#all()) {
      if (!line.block.isConnected || layout.isHidden(line.block)) this.#remove(line.block, Date.now());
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

  #offer(layout: Layout, line: Line, context: ReadContext, how: "came" | "found" | "kept"): void {
    const { block, text, holder } = line;
    if (!holder || (holder as HTMLElement).isContentEditable === true || !/\p{L}/u.test(text)) return;
    if (text.length < 100 && STEP.test(text)) this.#stepLine = line;
    const old = (this.#strong.get(block) ?? this.#weak.get(block))?.notice;
    const facts = messageStyleOf(layout, holder);
    const strong =
      !["text", "heading"].includes(facts.source) || facts.colour !== "plain" || hasMessageWord(facts.marks);
    const brief = text.length <= 200;
    const weak =
      brief &&
      (old !== undefined || (how === "came" && context.own) || facts.source === "heading" || KEYWORDS.test(text));
    const restyled = old
      ? old.colour !== facts.colour && facts.colour !== "plain"
      : strong && this.#wasPlain.has(block);
    const isFresh =
      how === "came" || restyled || (context.own && (context.rewritten || (how === "found" && context.touched)));
    if (strong) this.#wasPlain.delete(block);
    else this.#wasPlain.add(block);

    const again = !restyled && this.#known.has(text);
    // A message that the page re-renders by itself is not new.
    const isNew = isFresh && (context.own || !again);
    const age = isNew ? { beforeBaseline: false, again, byItself: !context.own, cameAt: context.at } : old;
    const { beforeBaseline = true, again: repeated = false, byItself = false, cameAt = 0 } = age ?? {};
    const notice = { text, ...facts, beforeBaseline, again: repeated, byItself, cameAt, gone: false, wentAt: null };
    const [home, other, room] = strong ? [this.#strong, this.#weak, MAX_STRONG] : [this.#weak, this.#strong, MAX_WEAK];
    other.delete(block);
    if (!strong && !weak) return;
    home.set(block, { line, notice });
    if (home.size <= room) return;
    const [least] = [...home.values()].sort((a, b) => priority(a.notice) - priority(b.notice));
    if (least) home.delete(least.line.block);
  }

  #remove(block: Element, at: number): void {
    const { notice } = this.#strong.get(block) ?? this.#weak.get(block) ?? {};
    this.#strong.delete(block);
    this.#weak.delete(block);
    if (!notice || notice.beforeBaseline || this.#gone.some(({ text }) => text === notice.text)) return;
    this.#gone.push({ ...notice, gone: true, wentAt: at });
    if (this.#gone.length > MAX_GONE)
      this.#gone = this.#gone.sort((a, b) => priority(b) - priority(a)).slice(0, MAX_GONE);
  }
}

/** A notice's priority when there are too many to keep. */
function priority({ source, colour, text, beforeBaseline, byItself }: Notice): number {
  const bySource = source === "alert" ? 4 : source === "status" ? 2 : 0;
  return bySource + (colour === "red" ? 2 : 0) + (KEYWORDS.test(text) ? 2 : 0) + (beforeBaseline || byItself ? 0 : 3);
}
