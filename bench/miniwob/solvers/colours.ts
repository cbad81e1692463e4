// The colour names that tasks use.

import type { Colour } from "../picture.ts";

/** CSS's names for the colours that the tasks ask for. */
export const NAMED_COLOURS: Record<string, string> = {
  ...{ black: "000000", white: "FFFFFF", gray: "808080", grey: "808080", silver: "C0C0C0", red: "FF0000" },
  ...{ maroon: "800000", orange: "FFA500", yellow: "FFFF00", olive: "808000", lime: "00FF00", green: "008000" },
  ...{ aqua: "00FFFF", cyan: "00FFFF", teal: "008080", blue: "0000FF", navy: "000080", purple: "800080" },
  ...{ magenta: "FF00FF", fuchsia: "FF00FF", pink: "FFC0CB", gold: "FFD700" },
};

export function colourNamed(name: string | undefined): Colour {
  const digits = NAMED_COLOURS[name ?? ""];
  if (!digits) throw new Error(`the colour ${name} is not known`);
  return [...Buffer.from(digits, "hex")] as Colour;
}
