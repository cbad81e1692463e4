// Computes accessible names. A library would miss closed shadow roots, and search the whole document for each label.

import { attribute, childrenOf, isElement, isTag, isText, matches, tagOf, unshadowed } from "../tree.ts";
import { labelsOf } from "./hidden-inputs.ts";
import type { Layout } from "./layout.ts";
import { FIELDS } from "./role.ts";
import { generatedText, OPAQUE, oneLine, wouldFuse } from "./text.ts";

export const NAME_LIMIT = 300;

/** The explicit name: from ARIA, a label or an attribute. */
export function givenName(layout: Layout, element: Element): string {
  return oneLine(
    referencedName(layout, element) ||
      attribute(element, "aria-label").trim() ||
      labelText(layout, element) ||
      nativeName(layout, element),
  );
}

/** Whether the element's content is its value rather than its name. */
export function takesInput(element: Element): boolean {
  return matches(element, FIELDS) && !matches(element, '[role~="checkbox"], [role~="radio"], [role~="switch"]');
}

/** Forms that are copied from each other keep their ids, so a field may also get the labels of another form. */
export function labelText(layout: Layout, element: Element): string {
  const all = labelsOf(layout, element);
  const shown = all.length > 1 ? all.filter((label) => !layout.isHidden(label)) : all;
  const texts = (shown.length > 0 ? shown : all).map((label) => contentName(layout, label, element));
  return [...new Set(texts)].join(" ").trim();
}

function referencedName(layout: Layout, element: Element): string {
  const ids = attribute(element, "aria-labelledby").trim();
  if (!ids) return "";
  const root = unshadowed(element).getRootNode() as Document | ShadowRoot;
  const names = ids.split(/\s+/).map((id) => {
    const label = root.getElementById(id);
    if (!label || (takesInput(element) && layout.isWithin(label, element))) return "";
    if (attribute(label, "aria-label")) return attribute(label, "aria-label");
    if (takesInput(label)) return "";
    return layout.isHidden(label) ? (label.textContent ?? "").slice(0, NAME_LIMIT) : contentName(layout, label);
  });
  return names.join(" ").trim();
}

function nativeName(layout: Layout, element: Element): string {
  if (isTag(element, "input")) {
    if (element.type === "image") return element.alt;
    if (element.type === "submit") return element.value || "Submit";
    if (element.type === "reset") return element.value || "Reset";
    return element.type === "button" ? element.value : "";
  }
  if (isTag(element, "img")) return element.alt;
  if (isTag(element, "option")) return element.label;
  const part = { fieldset: "legend", table: "caption", figure: "figcaption", svg: "title" }[tagOf(element)];
  const caption = typeof part === "string" ? element.querySelector(`:scope > ${part}`) : null;
  if (!caption) return "";
  return part === "title" ? (caption.textContent ?? "") : contentName(layout, caption);
}

/** The words inside an element, those for screen readers too. */
export function contentName(layout: Layout, root: Element, except?: Element): string {
  let name = "";
  let last: Text | undefined;
  const read = (element: Element): void => {
    const visible = layout.style(element).visibility === "visible";
    if (visible) name += generatedText(layout, element, "::before");
    for (const child of childrenOf(layout.page, element)) {
      if (name.length > NAME_LIMIT) return;
      if (isText(child) && visible && child.data) {
        if (last && !name.endsWith(" ") && wouldFuse(layout, last, child)) name += " ";
        name += child.data.replace(/\s+/g, " ");
        last = child;
      }
      if (!isElement(child) || child === except || isLeftOut(layout, child)) continue;
      const own = attribute(child, "aria-label") || nativeName(layout, child);
      const gap = own || isTag(child, "br") || !/^(?:inline|contents)$/.test(layout.style(child).display) ? " " : "";
      name += gap + own;
      if (!own) read(child);
      name += gap;
    }
    if (visible) name += generatedText(layout, element, "::after");
  };
  read(root);
  return oneLine(name.replace(/\p{Co}/gu, "")).slice(0, NAME_LIMIT);
}

function isLeftOut(layout: Layout, element: Element): boolean {
  return (
    OPAQUE.test(tagOf(element)) ||
    layout.style(element).display === "none" ||
    matches(element, '[aria-hidden="true"], [role="menu"], [role="treeitem"] > [role="group"], desc') ||
    takesInput(element)
  );
}

const ICON = /(?:^|[-_:])(?:fa|bi|mdi|ti|pi|ri|ion|icon|icons|ico|glyphicon|lucide|feather|octicon|anticon)[-_:]+(.+)/;
const ICON_STYLE = /^(?:solid|regular|light|brands|fw|[a-z]{2}|\dx|only|button|btn|small|large|left|right|wrapper)$/;
const COMMANDS =
  `close delete remove trash search menu edit settings next previous prev back add share star like reply send
  play more bold italic underline color slider`.split(/\s+/);
/** A whole word, so that `display` is not "play", nor `address` "add". */
const COMMAND = new RegExp(
  `(?<=\\b(?:btn|button|icon)?)(?:${COMMANDS.join("|")})(?=(?:btn|button|icon)?(?:\\b|\\d))`,
  "i",
);

/** Guesses what a control's icon shows, from class names, test ids and file names. */
export function iconName(layout: Layout, element: Element, byTitle = true): string {
  const parts = [element, ...[...unshadowed(element).querySelectorAll("*")].slice(0, 6)];
  const guesses = parts.flatMap((part) => [
    byTitle ? attribute(part, "title") : "",
    attribute(part, "data-icon"),
    /^(\w+)Icon$/.exec(attribute(part, "data-testid"))?.[1] ?? "",
    ...attribute(part, "class")
      .split(/\s+/)
      .map((token) => ICON.exec(token)?.[1] ?? /^(\w+)-icon$/.exec(token)?.[1] ?? ""),
    tagOf(part) === "use" ? iconFile(attribute(part, "href") || attribute(part, "xlink:href")) : "",
    matches(part, 'img, [type="image"]') ? iconFile(attribute(part, "src")) : "",
  ]);
  const guess =
    guesses.find((word) => word && !ICON_STYLE.test(word)) ??
    COMMAND.exec(spaced(`${attribute(element, "class")} ${attribute(element, "id")}`))?.[0] ??
    styledIcon(layout.style(element));
  return oneLine(spaced(guess)).slice(0, 60);
}

function spaced(name: string): string {
  return name.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/[-_]/g, " ");
}

/** The file name of a CSS image, without any hover suffix. Sprite sheets give no name. */
function styledIcon({ content, backgroundImage, backgroundPosition }: CSSStyleDeclaration): string {
  if (/-\d/.test(backgroundPosition)) return "";
  const name = iconFile(/url\("(.*?)"\)/.exec(`${content} ${backgroundImage}`)?.[1] ?? "");
  return /sprite|icons|^(?:png|svg|gif|jpe?g|webp)$/i.test(name) ? "" : name.replace(/[-_](?:hover|active|focus)$/, "");
}

function iconFile(address: string): string {
  if (/^(?:data|blob):/.test(address)) return "";
  return /(?:icon[-_])?([a-z][a-z_-]{2,30})(?:\.\w+)?(?:\?.*)?$/i.exec(address.split(/[/#]/).at(-1) ?? "")?.[1] ?? "";
}
