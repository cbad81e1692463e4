// The shop's SVG illustrations.

import type { Product } from "./model";

const PINE = "#2f7a5c";
const SLATE = "#4a626b";
const AMBER = "#f2b544";
const RUST = "#d2673d";
const CREAM = "#fdf6e3";

type Shape = [fill: string, path: string];

const disc = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;

const SHAPES: Record<Product["id"], Shape[]> = {
  lantern: [
    [`${AMBER}33`, disc(80, 54, 38)],
    [SLATE, "M66 28a14 16 0 0 1 28 0h-3a11 13 0 0 0-22 0z"],
    [AMBER, "M67 36h26l4 38H63z"],
    [CREAM, "M80 45c11 13 7 22 0 22s-11-9 0-22z"],
    [PINE, "M68 26h24l7 11H61zM60 73h40v11H60z"],
  ],
  tent: [
    [AMBER, disc(122, 26, 8)],
    [RUST, "M80 20l52 62H28z"],
    [AMBER, "M80 20l26 62H54z"],
    [SLATE, "M80 42l13 40H67zM20 81h120v3H20z"],
  ],
  backpack: [
    [SLATE, "M70 22a10 10 0 0 1 20 0h-4a6 6 0 0 0-12 0zM50 54h60v26H50z"],
    [PINE, "M57 38q0-17 17-17h12q17 0 17 17v42q0 6-6 6H63q-6 0-6-6z"],
    [AMBER, "M66 58h28v20H66zM68 30h4v20h-4zM88 30h4v20h-4z"],
    [RUST, "M66 58h28v6H66z"],
  ],
  bottle: [
    [SLATE, "M72 14h16v13H72z"],
    ["#4b93b8", "M73 27h14q9 5 9 15v39q0 5-5 5H69q-5 0-5-5V42q0-10 9-15z"],
    [CREAM, "M69 66l8-14 5 8 3-4 6 10z"],
  ],
  compass: [
    [SLATE, disc(80, 18, 6)],
    [AMBER, disc(80, 54, 32)],
    [CREAM, disc(80, 54, 26)],
    [RUST, "M94 37l-9 21-10-8z"],
    [SLATE, "M66 71l9-21 10 8z"],
  ],
  mug: [
    [SLATE, "M98 46a16 15 0 0 1 0 30v-6a10 9 0 0 0 0-18zM68 17h3v13h-3zM82 13h3v17h-3z"],
    [RUST, "M54 39h46v35q0 10-10 10H64q-10 0-10-10z"],
    [CREAM, "M52 36h50v5H52zM77 50l10 20H67z"],
  ],
};

const LANDSCAPE: Shape[] = [
  ["var(--sky)", "M0 0h400v480H0z"],
  [AMBER, disc(290, 130, 38)],
  ["#7fa895", "M0 290l130-150 100 130 60-60 110 110v160H0z"],
  [CREAM, "M130 140l36 47-24-8-14 18-14-20-22 7z"],
  [PINE, "M0 350l80-60 110 70 110-70 100 60v130H0z"],
  ["#1b4535", "M0 410q200-60 400-10v80H0zM50 405l24-84 24 84zM320 400l20-70 20 70z"],
  [RUST, "M210 352l54 66H156z"],
  [AMBER, "M210 376l16 42h-32z"],
];

const paint = (shapes: Shape[]) => shapes.map(([fill, d]) => <path key={d} style={{ fill }} d={d} />);

export function ProductArt({ id }: { id: Product["id"] }) {
  return (
    <svg class="art" viewBox="0 0 160 100" aria-hidden="true">
      {paint(SHAPES[id])}
    </svg>
  );
}

export function Landscape() {
  return (
    <svg viewBox="0 0 400 480" preserveAspectRatio="xMidYMid slice" aria-hidden="true">
      {paint(LANDSCAPE)}
    </svg>
  );
}
