// Decides which endless animations mean loading: spinners, dots, bars and skeletons, but not logos, badges or marquees.

import type { IndicatorKind } from "../../generated/types.ts";
import { areaOf, heightOf, intersect, widthOf } from "../see/box.ts";
import type { Layout } from "../see/layout.ts";
import { textOf } from "../see/text.ts";
import { attribute, tagOf, unshadowed } from "../tree.ts";
import { classWordsOf } from "./class-words.ts";
import { isGreyish, isPainted } from "./colour.ts";

export const SPINNER = /^(?:spinner|loader|loading|preloader|throbber|busy)$/;
export const SKELETON = /^(?:skeleton|shimmer)$/;
const DECORATION = /^(?:logo|brand|badge|avatar|decor\w*|ornament|marquee|ticker|confetti|hero|live|online|emoji)$/;
/** Arrows, and the ligatures that icon fonts draw as arrows. */
const TURNING_GLYPH = /^(?:[↺↻⟲⟳◌◐◜⏳⌛]|\p{Co}|autorenew|refresh|sync|cached|loop|progress_activity)$/u;
const SLOWEST_TURN_MS = 3000;
const MAX_LOOPS = 80;

interface Loop {
  element: Element;
  pseudo: string | null;
  period: number;
  turns: boolean;
  slides: boolean;
}

export function effectOf(animation: Animation): KeyframeEffect {
  return animation.effect as KeyframeEffect;
}

export function isEndless(animation: Animation): boolean {
  return (effectOf(animation).getTiming().iterations ?? 1) >= 20;
}

export function animatedIndicators(layout: Layout, animations: Animation[]): Map<Element, IndicatorKind> {
  const kinds = new Map<Element, IndicatorKind>();
  const groups = new Map<Element, Set<Element>>();
  for (const loop of animations.filter(isEndless).slice(0, MAX_LOOPS).flatMap(loopOf)) {
    const { element } = loop;
    if (element.closest('[aria-valuenow]:not([aria-valuenow="0"])') || isOverlaid(layout, element)) continue;
    const parent = layout.parent(element);
    // A dot may be faded out or shrunk away at this instant, so it is its group that must show.
    if (parent && isDot(layout, loop)) groups.set(parent, (groups.get(parent) ?? new Set()).add(element));
    const named = namedWrapper(layout, element);
    const kind = named?.kind ?? kindOf(layout, loop);
    const shown = named?.element ?? (kind === "progress" && !loop.pseudo ? (parent ?? element) : element);
    if (kind && layout.shows(shown)) kinds.set(shown, kind);
  }
  for (const [group, dots] of groups) {
    if (isCluster(layout, [...dots]) && !isDecoration(layout, group) && layout.shows(group))
      kinds.set(group, "spinner");
  }
  return kinds;
}

/** Some toasts leave their spinner turning under the tick that takes its place. */
function isOverlaid(layout: Layout, element: Element): boolean {
  const next = element.nextElementSibling;
  if (!next || layout.style(next).position !== "absolute") return false;
  const [under, over] = [layout.box(element), layout.box(next)];
  const fits = widthOf(over) <= 2 * widthOf(under) && areaOf(intersect(under, over)) >= 0.45 * areaOf(under);
  return fits && paints(layout, next) && !next.getAnimations({ subtree: true }).some(isEndless);
}

/** Three or more of a kind that lie close together, or two that are all there is in their box. */
function isCluster(layout: Layout, dots: Element[]): boolean {
  const [first] = dots;
  const spread = (side: "left" | "top"): number => {
    const places = dots.map((dot) => layout.box(dot)[side]);
    return Math.max(...places) - Math.min(...places);
  };
  if (!first || dots.some((dot) => tagOf(dot) !== tagOf(first))) return false;
  const isPair = dots.length === 2 && first.parentElement?.childElementCount === 2 && sizeOf(layout, first).width >= 16;
  return (dots.length >= 3 || isPair) && spread("left") <= 240 && spread("top") <= 80;
}

function loopOf(animation: Animation): Loop[] {
  const effect = effectOf(animation);
  if (!effect.target) return [];
  const frames = effect.getKeyframes();
  const turning = frames.map((frame) => `${frame.rotate ?? ""} ${/rotateZ?\((.*?)\)/.exec(`${frame.transform}`)?.[1]}`);
  const degrees = turning.map(degreesOf);
  const dashes = frames.some((frame) => "strokeDashoffset" in frame || "strokeDasharray" in frame);
  return [
    {
      element: effect.target,
      pseudo: effect.pseudoElement,
      period: Number(effect.getComputedTiming().duration),
      turns: dashes || Math.max(0, ...degrees) - Math.min(0, ...degrees) >= 170,
      slides: frames.some((frame) =>
        /left|right|translate|width|inset/i.test(`${Object.keys(frame)} ${frame.transform}`),
      ),
    },
  ];
}

function degreesOf(angle: string): number {
  const [, amount = 0, unit] = /(-?[\d.]+)(deg|turn|rad)/.exec(angle) ?? [];
  return Number(amount) * (unit === "turn" ? 360 : unit === "rad" ? 57.3 : 1);
}

/** The animated element, or a close wrapper, whose class words name a loader. */
function namedWrapper(layout: Layout, moving: Element): { element: Element; kind: IndicatorKind } | undefined {
  for (const element of layout.ancestry(moving).slice(0, 4)) {
    if (element !== moving && !isTextless(layout, element)) return undefined;
    const words = classWordsOf(element);
    if (words.some((word) => SKELETON.test(word))) return { element, kind: "skeleton" };
    if (words.some((word) => SPINNER.test(word))) return { element, kind: "spinner" };
  }
  return undefined;
}

function kindOf(layout: Layout, loop: Loop): IndicatorKind | undefined {
  const { element, pseudo } = loop;
  if (loop.period > SLOWEST_TURN_MS || isDecoration(layout, element)) return undefined;
  const style = pseudo ? layout.page.window.getComputedStyle(element, pseudo) : layout.style(element);
  if (!pseudo && !isTextless(layout, element)) return undefined;
  const { width, height } = sizeOf(layout, loop.element, loop.pseudo);
  if (loop.turns) {
    const isRound = width >= 6 && width <= 200 && width < 1.6 * height && height < 1.6 * width;
    return isRound && looksLikeSpinner(element, style, pseudo) ? "spinner" : undefined;
  }
  if (!isTextless(layout, element)) return undefined;
  const parent = layout.parent(element);
  const track = pseudo || !parent ? layout.box(element) : layout.box(parent);
  const isBar = (heightOf(track) <= 10 && widthOf(track) >= 60) || element.closest("[role=progressbar]") !== null;
  if (loop.slides && isBar) return "progress";
  const whole = layout.box(element);
  const blocks = [element, ...unshadowed(element).querySelectorAll("*")].slice(0, 12);
  const pictured = blocks.some((block) => /^(?:img|svg|video|canvas)$/.test(tagOf(block)));
  const isSlab = widthOf(whole) >= 48 && heightOf(whole) >= 6 && !pictured;
  return isSlab && blocks.some((block) => isGreyBlock(layout.style(block))) ? "skeleton" : undefined;
}

/** Whether it is a ring, an arc or an icon. A rotating solid shape is decoration. */
function looksLikeSpinner(element: Element, style: CSSStyleDeclaration, pseudo: string | null): boolean {
  const { borderTopWidth, borderRightWidth, borderBottomWidth, borderLeftWidth } = style;
  const ringed = [borderTopWidth, borderRightWidth, borderBottomWidth, borderLeftWidth].some((side) => side !== "0px");
  const masked = style.maskImage !== "none" || style.boxShadow !== "none" || /conic|url/.test(style.backgroundImage);
  const solid = isPainted(style.backgroundColor) || style.backgroundImage !== "none";
  const described = !pseudo && tagOf(element) === "img" && attribute(element, "alt") !== "";
  return !described && (ringed || masked || !solid);
}

function isDot(layout: Layout, loop: Loop): boolean {
  const { width, height } = sizeOf(layout, loop.element, loop.pseudo);
  const text = loop.element.textContent?.trim() ?? "";
  return loop.period <= SLOWEST_TURN_MS && width <= 80 && height <= 80 && /^[.•·●]?$/.test(text);
}

/** The layout size, unaffected by the animation's current transform. */
function sizeOf(layout: Layout, element: Element, pseudo: string | null = null): { width: number; height: number } {
  const style = pseudo ? layout.page.window.getComputedStyle(element, pseudo) : layout.style(element);
  const box = layout.box(element);
  const { offsetWidth = widthOf(box), offsetHeight = heightOf(box) } = element as Partial<HTMLElement>;
  if (!pseudo) return { width: offsetWidth, height: offsetHeight };
  const glyph = Number.parseFloat(style.fontSize);
  return { width: Number.parseFloat(style.width) || glyph, height: Number.parseFloat(style.height) || glyph };
}

function isGreyBlock({ backgroundColor, backgroundImage }: CSSStyleDeclaration): boolean {
  const stops = (backgroundImage.match(/(?:rgba?|oklch|oklab|color)\([^)]*\)/g) ?? []).filter(isPainted);
  return stops.length > 0 ? stops.every(isGreyish) : isGreyish(backgroundColor);
}

export function isDecoration(layout: Layout, element: Element): boolean {
  const said = ["alt", "aria-label", "src"].map((name) => attribute(element, name).slice(0, 200)).join(" ");
  if (/logo/i.test(said)) return true;
  const near = layout.ancestry(element).slice(0, 3);
  const small = near.filter((at) => at === element || widthOf(layout.box(at)) <= 320);
  return small.some((at) => classWordsOf(at).some((word) => DECORATION.test(word)) || attribute(at, "href") === "/");
}

export function isTextless(layout: Layout, element: Element): boolean {
  if (unshadowed(element).getElementsByTagName("*").item(100)) return false;
  const text = textOf(layout, element, 20);
  return text === "" || TURNING_GLYPH.test(text);
}

/** Whether the element, or something in it, draws anything visible. */
export function paints(layout: Layout, element: Element): boolean {
  return [element, ...unshadowed(element).querySelectorAll("*")].slice(0, 12).some((inner) => {
    const style = layout.style(inner);
    const drawn = isPainted(style.backgroundColor) || style.backgroundImage !== "none";
    return (drawn || /^(?:svg|img|canvas)$/.test(tagOf(inner))) && layout.shows(inner);
  });
}
