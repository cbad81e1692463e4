// Classifies computed CSS colours as red, amber, green or plain.

import type { Colour } from "../../generated/types.ts";

interface Hsl {
  /** In degrees, on the sRGB wheel. */
  angle: number;
  /** From 0 for grey to 1. */
  chroma: number;
  light: number;
  alpha: number;
}

/** Names a computed colour. Backgrounds count at a much lower saturation than text does. */
export function colourOf(css: string, as: "ink" | "background" = "ink"): Colour {
  const { angle, chroma, light, alpha } = parse(css);
  const faintest = as === "ink" ? 0.2 : light > 0.85 ? 0.035 : 0.08;
  if (alpha < 0.04 || chroma < faintest) return "plain";
  if (angle >= 338 || angle < 16) return "red";
  if (angle < 62) return "amber";
  return angle >= 78 && angle < 168 ? "green" : "plain";
}

export function isPainted(css: string): boolean {
  return parse(css).alpha > 0.02;
}

export function isGreyish(css: string): boolean {
  const { chroma, alpha } = parse(css);
  return alpha > 0.02 && chroma * alpha < 0.14;
}

function parse(css: string): Hsl {
  const [x = 0, y = 0, z = 0, alpha = 1] = (css.match(/-?[\d.]+(?:e-?\d+)?/g) ?? ["0", "0", "0", "0"]).map(Number);
  if (/^(?:ok)?l(?:ab|ch)/.test(css)) {
    const [scale, maxChroma] = css.startsWith("ok") ? [1, 0.27] : [100, 100];
    const [chroma, degrees] = css.includes("lch") ? [y, z] : [Math.hypot(y, z), (Math.atan2(z, y) * 180) / Math.PI];
    // Perceptual wheels put red, yellow and green about 27 degrees further on.
    return { angle: (degrees + 333) % 360, chroma: chroma / maxChroma, light: x / scale, alpha };
  }
  const scale = css.startsWith("rgb") ? 255 : 1;
  const [high, low] = [Math.max(x, y, z), Math.min(x, y, z)];
  const span = high - low || 1;
  const sixth = high === x ? (y - z) / span : high === y ? 2 + (z - x) / span : 4 + (x - y) / span;
  return { angle: (sixth * 60 + 360) % 360, chroma: (high - low) / scale, light: (high + low) / 2 / scale, alpha };
}
