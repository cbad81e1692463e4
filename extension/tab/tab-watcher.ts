// Merges the status of all frames and documents since the baseline into one `PageStatus`.

import type { Changes, Indicator, Notice, PageStatus, Request } from "../generated/types.ts";
import type { FrameChanges, FrameStatus } from "../page/frame-status.ts";
import type { Call } from "../page/hooks/watching/protocol.ts";
import { Attribution } from "./attribution.ts";
import { type Frame, type Frames, frameOf } from "./frames.ts";

const MAX_DOCUMENTS = 40;
const MAX_LINES = 120;
const MAX_NOTICES = 120;

interface Reported {
  frame: number;
  pageStatus: FrameStatus;
}

export class TabWatcher {
  readonly #began = Date.now();
  #baselineAt: number | null = null;
  #targetFrame: number | undefined;
  /** The latest status of each document since the baseline, so that its changes are kept after it unloads. */
  readonly #latest = new Map<string, Reported>();
  readonly #attribution = new Attribution();
  #top: FrameStatus | undefined;

  async setBaseline(frames: Frames, target: string | null): Promise<void> {
    const at = Math.max(Date.now(), (this.#baselineAt ?? 0) + 1);
    this.#baselineAt = at;
    this.#targetFrame = target === null ? undefined : frameOf(frames, target)?.id;
    this.#latest.clear();
    await Promise.all(frames.map((frame) => frame.call("setBaseline", at, target)));
  }

  /**
   * Everything that page code knows; `load` is `navigating` if the top frame does not reply. The host adds the rest:
   * tab, navigation, native dialog, downloads and blocked addresses. A host that cannot see the network passes no
   * `requests`, and gets the calls that the hooks saw instead.
   */
  async pageStatus(frames: Frames, requests?: Request[]): Promise<PageStatus> {
    // Take the time first, or a slow reply would count as a quiet period.
    const at = Date.now();
    const baselineAt = this.#baselineAt;
    const ask = async (frame: Frame): Promise<Reported[]> => {
      const pageStatus = await frame.call("pageStatus", baselineAt);
      return pageStatus ? [{ frame: frame.id, pageStatus }] : [];
    };
    const live = (await Promise.all(frames.map(ask))).flat();
    if (baselineAt === this.#baselineAt) this.#remember(live);
    const top = live.find(({ frame }) => frame === 0)?.pageStatus;
    this.#top = top ?? this.#top;
    const departed = [...this.#latest.values()].filter((reported) => !live.includes(reported));
    const calls = [
      ...live.flatMap(({ pageStatus }) => callsOf(pageStatus, baselineAt)),
      ...departed.flatMap(({ pageStatus }) =>
        callsOf(pageStatus, baselineAt).map((call) => ({ ...call, orphaned: true })),
      ),
    ];
    const url = this.#top?.url ?? frames[0]?.url ?? "";
    return {
      at,
      baselineAt: baselineAt ?? this.#began,
      tab: 0,
      url,
      title: this.#top?.title ?? "",
      document: this.#top?.document ?? "",
      load: top?.load ?? "navigating",
      httpStatus: top?.status ?? null,
      loadError: null,
      outOfReach: null,
      dialog: null,
      indicators: live.flatMap((reported) => this.#indicatorsOf(reported)),
      notices: [...live.flatMap(({ pageStatus }) => pageStatus.notices), ...departed.flatMap(lastNotices)].slice(
        0,
        MAX_NOTICES,
      ),
      activeStep: live.find(({ pageStatus }) => pageStatus.activeStep)?.pageStatus.activeStep ?? null,
      refilled: live.flatMap(({ pageStatus }) => pageStatus.refilled),
      passwordFields: top?.passwordFields ?? 0,
      requests: this.#attribution.apply(requests, calls, url, baselineAt),
      openSocket: live.some(
        ({ frame, pageStatus }) => pageStatus.openSocket && (frame === 0 || frame === this.#targetFrame),
      ),
      changes: this.#changes(live, departed),
    };
  }

  /** Records the final status that a document sent as it unloaded. */
  recordFinalStatus(frame: number, baselineAt: number, pageStatus: FrameStatus): void {
    if (baselineAt === this.#baselineAt) this.#latest.set(pageStatus.document, { frame, pageStatus });
  }

  #remember(live: Reported[]): void {
    for (const reported of live) this.#latest.set(reported.pageStatus.document, reported);
    for (const [document, reported] of this.#latest) {
      if (this.#latest.size > MAX_DOCUMENTS && !live.includes(reported)) this.#latest.delete(document);
    }
  }

  /** A child frame's coordinates mean nothing in the top viewport, so its indicators get an empty rectangle. */
  #indicatorsOf({ frame, pageStatus }: Reported): Indicator[] {
    const nowhere = { x: 0, y: 0, width: 0, height: 0 };
    return frame === 0
      ? pageStatus.indicators
      : pageStatus.indicators.map((indicator) => ({ ...indicator, rect: nowhere }));
  }

  #changes(live: Reported[], departed: Reported[]): Changes {
    const all = [...departed, ...live];
    // A child frame that reloads by itself, such as an advertisement, is not the action's effect.
    const isFromAction = ({ frame, pageStatus }: Reported): boolean =>
      !pageStatus.isNewDocument || frame === 0 || frame === this.#targetFrame;
    const acted = all.some(
      (reported) =>
        isFromAction(reported) && (reported.pageStatus.changes.mutations > 0 || reported.pageStatus.isNewDocument),
    );
    const counted = all.filter((reported) => acted || isFromAction(reported));
    const own = counted.map(({ pageStatus }) => pageStatus.changes);
    const others = all.filter((reported) => !counted.includes(reported)).map(({ pageStatus }) => pageStatus.changes);
    const running = counted.filter((reported) => live.includes(reported)).map(({ pageStatus }) => pageStatus.changes);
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
      holding: live.some(({ pageStatus }) => pageStatus.changes.holding),
      mayBeHidden: any("mayBeHidden"),
      socketFrames: own.flatMap(({ socketFrames }) => socketFrames),
      exceptions: own.flatMap(({ exceptions }) => exceptions),
      stored: any("stored"),
      maybeChanged: any("maybeChanged") || others.length > 0,
      timers: running.flatMap(({ timers }) => timers),
      animating: running.some(({ animating }) => animating),
      dialogs: [],
      downloads: [],
      tabOpened: false,
      tabClosed: false,
      blockedUrls: [],
      blockedFrames: [],
      consoleErrors: lines(own.map(({ consoleErrors }) => consoleErrors)),
    };
  }
}

/** Loading requests of a document that predates the baseline count as background. */
function callsOf({ calls, isNewDocument }: FrameStatus, baselineAt: number | null): Call[] {
  const late = (call: Call): boolean =>
    !isNewDocument && call.origin === "loading" && call.started >= (baselineAt ?? 0);
  return calls.map((call) => (late(call) ? { ...call, origin: "background" } : call));
}

function lastNotices({ pageStatus }: Reported): Notice[] {
  return pageStatus.notices
    .filter(({ beforeBaseline }) => !beforeBaseline)
    .map((notice) => ({ ...notice, gone: true }));
}
