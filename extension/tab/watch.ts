// Watching across frames and documents.

import type { Changes, Indicator, Notice, Pulse, Request } from "../generated/types.ts";
import type { Call } from "../page/hooks/watching/protocol.ts";
import type { FrameChanges, FramePulse } from "../page/watch/watcher.ts";
import { Attribution } from "./attribution.ts";
import { type Frame, type Frames, frameOf } from "./frames.ts";

const MAX_DOCUMENTS = 40;
const MAX_LINES = 120;
const MAX_NOTICES = 120;

interface Heard {
  frame: number;
  pulse: FramePulse;
}

export class Watch {
  readonly #began = Date.now();
  #markedAt: number | null = null;
  #targetFrame: number | undefined;
  /** The last word of each document since the mark, so that its changes outlive it. */
  readonly #heard = new Map<string, Heard>();
  readonly #attribution = new Attribution();
  #top: FramePulse | undefined;

  async mark(frames: Frames, target: string | null): Promise<void> {
    const at = Math.max(Date.now(), (this.#markedAt ?? 0) + 1);
    this.#markedAt = at;
    this.#targetFrame = target === null ? undefined : frameOf(frames, target)?.id;
    this.#heard.clear();
    await Promise.all(frames.map((frame) => frame.call("mark", at, target)));
  }

  /**
   * All that page code knows; `load` is `navigating` if the top frame is silent. The host then adds what only it
   * knows: tab, navigation, status, native dialog, downloads, tabs and fence. It passes its requests in; a host that
   * cannot see the network passes none, and gets the `fetch` and `XMLHttpRequest` calls that the hooks saw.
   */
  async pulse(frames: Frames, requests?: Request[]): Promise<Pulse> {
    // Before asking, or a slow answer would count as a quiet spell.
    const at = Date.now();
    const markedAt = this.#markedAt;
    const ask = async (frame: Frame): Promise<Heard[]> => {
      const pulse = await frame.call("pulse", markedAt);
      return pulse ? [{ frame: frame.id, pulse }] : [];
    };
    const live = (await Promise.all(frames.map(ask))).flat();
    if (markedAt === this.#markedAt) this.#remember(live);
    const top = live.find(({ frame }) => frame === 0)?.pulse;
    this.#top = top ?? this.#top;
    const departed = [...this.#heard.values()].filter((heard) => !live.includes(heard));
    const calls = [
      ...live.flatMap(({ pulse }) => callsOf(pulse, markedAt)),
      ...departed.flatMap(({ pulse }) => callsOf(pulse, markedAt).map((call) => ({ ...call, orphaned: true }))),
    ];
    const url = this.#top?.url ?? frames[0]?.url ?? "";
    return {
      at,
      markedAt: markedAt ?? this.#began,
      tab: 0,
      url,
      title: this.#top?.title ?? "",
      document: this.#top?.document ?? "",
      load: top?.load ?? "navigating",
      httpStatus: top?.status ?? null,
      loadError: null,
      outOfReach: null,
      dialog: null,
      indicators: live.flatMap((heard) => this.#indicatorsOf(heard)),
      notices: [...live.flatMap(({ pulse }) => pulse.notices), ...departed.flatMap(lastNotices)].slice(0, MAX_NOTICES),
      activeStep: live.find(({ pulse }) => pulse.activeStep)?.pulse.activeStep ?? null,
      refilled: live.flatMap(({ pulse }) => pulse.refilled),
      passwordFields: top?.passwordFields ?? 0,
      requests: this.#attribution.apply(requests, calls, url, markedAt),
      openSocket: live.some(({ frame, pulse }) => pulse.openSocket && (frame === 0 || frame === this.#targetFrame)),
      changes: this.#changes(live, departed),
    };
  }

  /** A document's last pulse, sent as it went. */
  hearLast(frame: number, markedAt: number, pulse: FramePulse): void {
    if (markedAt === this.#markedAt) this.#heard.set(pulse.document, { frame, pulse });
  }

  #remember(live: Heard[]): void {
    for (const heard of live) this.#heard.set(heard.pulse.document, heard);
    for (const [document, heard] of this.#heard) {
      if (this.#heard.size > MAX_DOCUMENTS && !live.includes(heard)) this.#heard.delete(document);
    }
  }

  /** A place in another frame is not one in the top viewport, and covers nothing there. */
  #indicatorsOf({ frame, pulse }: Heard): Indicator[] {
    const nowhere = { x: 0, y: 0, width: 0, height: 0 };
    return frame === 0 ? pulse.indicators : pulse.indicators.map((indicator) => ({ ...indicator, rect: nowhere }));
  }

  #changes(live: Heard[], departed: Heard[]): Changes {
    const all = [...departed, ...live];
    // An advertisement that loads itself again is no more the action's doing than a clock is.
    const isOwn = ({ frame, pulse }: Heard): boolean => !pulse.born || frame === 0 || frame === this.#targetFrame;
    const acted = all.some((heard) => isOwn(heard) && (heard.pulse.changes.mutations > 0 || heard.pulse.born));
    const counted = all.filter((heard) => acted || isOwn(heard));
    const own = counted.map(({ pulse }) => pulse.changes);
    const others = all.filter((heard) => !counted.includes(heard)).map(({ pulse }) => pulse.changes);
    const running = counted.filter((heard) => live.includes(heard)).map(({ pulse }) => pulse.changes);
    const any = (flag: keyof FrameChanges): boolean => own.some((changes) => changes[flag] === true);
    const lines = (lists: string[][]): string[] => [...new Set(lists.flat())].slice(-MAX_LINES);
    return {
      mutations: own.reduce((sum, { mutations }) => sum + mutations, 0),
      lastMutation: Math.max(0, ...own.map(({ lastMutation }) => lastMutation ?? 0)) || null,
      came: lines(own.map(({ came }) => came)),
      went: lines(own.map(({ went }) => went)),
      cameByItself: lines([...own.map(({ cameByItself }) => cameByItself), ...others.map(({ came }) => came)]),
      scrolled: any("scrolled"),
      painted: any("painted"),
      controls: any("controls"),
      wasBusy: any("wasBusy"),
      offered: own.reduce((sum, { offered }) => sum + offered, 0),
      lastText: Math.max(0, ...own.map(({ lastText }) => lastText ?? 0)) || null,
      restructured: any("restructured"),
      working: running.some(({ working }) => working),
      wasWorking: any("wasWorking"),
      printed: any("printed"),
      holding: live.some(({ pulse }) => pulse.changes.holding),
      mayBeHidden: any("mayBeHidden"),
      socketFrames: own.flatMap(({ socketFrames }) => socketFrames),
      exceptions: own.flatMap(({ exceptions }) => exceptions),
      stored: any("stored"),
      stirred: any("stirred") || others.length > 0,
      timers: running.flatMap(({ timers }) => timers),
      animating: running.some(({ animating }) => animating),
      dialogs: [],
      downloads: [],
      tabOpened: false,
      tabClosed: false,
      fenced: [],
      consoleErrors: lines(own.map(({ consoleErrors }) => consoleErrors)),
    };
  }
}

/** What a document that was there before the mark still had to load is not the action's doing. */
function callsOf({ calls, born }: FramePulse, markedAt: number | null): Call[] {
  const late = (call: Call): boolean => !born && call.origin === "startup" && call.started >= (markedAt ?? 0);
  return calls.map((call) => (late(call) ? { ...call, origin: "ticking" } : call));
}

function lastNotices({ pulse }: Heard): Notice[] {
  return pulse.notices.filter(({ beforeMark }) => !beforeMark).map((notice) => ({ ...notice, gone: true }));
}
