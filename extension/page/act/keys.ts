// The keys of a US keyboard, and the strokes that make a text. Both input back ends use them.

import type { Chord } from "../../generated/types.ts";

export interface Key extends Chord {
  code: string;
  keyCode: number;
  /** What it types, if anything. */
  text: string;
}

/** A key press, text inserted at once as by an input method, or a paste. */
export type Stroke = Chord | string | { paste: string };

/** Longer text is inserted at once, except for its last key. */
const MAX_KEYS = 64;

const NAMED = new Map(
  Object.entries({
    Backspace: 8,
    Tab: 9,
    Enter: 13,
    Shift: 16,
    Control: 17,
    Alt: 18,
    Pause: 19,
    CapsLock: 20,
    Escape: 27,
    PageUp: 33,
    PageDown: 34,
    End: 35,
    Home: 36,
    ArrowLeft: 37,
    ArrowUp: 38,
    ArrowRight: 39,
    ArrowDown: 40,
    Insert: 45,
    Delete: 46,
    Meta: 91,
    ContextMenu: 93,
  }),
);

const MODIFIERS = { control: "Control", alt: "Alt", shift: "Shift", meta: "Meta" } as const;

type Cap = [code: string, keyCode: number, plain: string, shifted: string];

const CAPS: Cap[] = [
  ...[..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].map((upper, at): Cap => [`Key${upper}`, 65 + at, upper.toLowerCase(), upper]),
  ...[...")!@#$%^&*("].map((shifted, digit): Cap => [`Digit${digit}`, 48 + digit, `${digit}`, shifted]),
  ["Space", 32, " ", " "],
  ["Semicolon", 186, ";", ":"],
  ["Equal", 187, "=", "+"],
  ["Comma", 188, ",", "<"],
  ["Minus", 189, "-", "_"],
  ["Period", 190, ".", ">"],
  ["Slash", 191, "/", "?"],
  ["Backquote", 192, "`", "~"],
  ["BracketLeft", 219, "[", "{"],
  ["Backslash", 220, "\\", "|"],
  ["BracketRight", 221, "]", "}"],
  ["Quote", 222, "'", '"'],
];

export function plainKey(key: string): Chord {
  return { key, control: false, shift: false, alt: false, meta: false };
}

export function keyOf(chord: Chord): Key {
  const command = chord.control || chord.meta || chord.alt;
  if ([...chord.key].length > 1) {
    const keyCode = NAMED.get(chord.key) ?? (/^F\d\d?$/.test(chord.key) ? 111 + Number(chord.key.slice(1)) : 0);
    const code = Object.values<string>(MODIFIERS).includes(chord.key) ? `${chord.key}Left` : chord.key;
    return { ...chord, code, keyCode, text: chord.key === "Enter" && !command ? "\r" : "" };
  }
  const cap = CAPS.find(([, , plain, shifted]) => chord.key === plain || chord.key === shifted);
  if (!cap) return { ...chord, code: "", keyCode: 0, text: command ? "" : chord.key };
  const [code, keyCode, plain, shifted] = cap;
  // People write Control+K and mean no Shift.
  const shift = chord.shift || (chord.key !== plain && !(command && code.startsWith("Key")));
  const key = shift ? shifted : plain;
  return { ...chord, key, shift, code, keyCode, text: command ? "" : key };
}

/** The key-down and key-up states of each modifier in a chord, in the order in which they are pressed. */
export function modifiersOf(chord: Chord): { down: Key; up: Key }[] {
  let held = plainKey("");
  return (["control", "alt", "shift", "meta"] as const)
    .filter((flag) => chord[flag])
    .map((flag) => {
      const up = { ...held, key: MODIFIERS[flag] };
      held = { ...up, [flag]: true };
      return { down: keyOf(held), up: keyOf(up) };
    });
}

/** Never presses Enter or Tab. Editors get their text `whole`, or they would auto-close brackets and auto-indent. */
export function strokesOf(text: string, whole: boolean): Stroke[] {
  if (!whole && text.length <= MAX_KEYS) {
    return [...new Intl.Segmenter().segment(text)].map(({ segment }) =>
      /^\P{Cc}$/u.test(segment) && segment.length === 1 ? plainKey(segment) : segment,
    );
  }
  // Always end with a key press, for pages that listen only to key events.
  if (!/[a-z\d]$/i.test(text)) return [text, plainKey("Shift")];
  return [text.slice(0, -1), plainKey(text.slice(-1))].filter((stroke) => stroke !== "");
}
