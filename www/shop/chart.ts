// Draws the sales chart on a canvas.

import type { MonthlySales } from "./model";

const TICK = 200;
const MARGIN = { left: 40, top: 12, bottom: 28 };

export function drawChart(canvas: HTMLCanvasElement, sales: MonthlySales[]): void {
  const context = canvas.getContext("2d");
  if (!context) return;
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  context.scale(devicePixelRatio, devicePixelRatio);

  const style = getComputedStyle(canvas);
  const fill = (name: string) => {
    context.fillStyle = style.getPropertyValue(name);
  };
  const max = Math.ceil(Math.max(...sales.map(({ orders }) => orders)) / TICK) * TICK;
  const base = height - MARGIN.bottom;
  const y = (orders: number) => Math.round(base - (orders / max) * (base - MARGIN.top));
  const slot = (width - MARGIN.left) / sales.length;

  context.font = `${slot < 36 ? 12 : 14}px ${style.fontFamily}`;
  context.textBaseline = "middle";
  context.textAlign = "right";
  for (let value = 0; value <= max; value += TICK) {
    fill("--line");
    context.fillRect(MARGIN.left, y(value), width, 1);
    fill("--muted");
    context.fillText(String(value), MARGIN.left - 8, y(value));
  }
  context.textAlign = "center";
  sales.forEach(({ month, orders }, index) => {
    const middle = MARGIN.left + slot * (index + 0.5);
    fill("--accent");
    context.fillRect(middle - slot * 0.3, y(orders), slot * 0.6, base - y(orders));
    fill("--muted");
    context.fillText(slot < 36 ? month.charAt(0) : month, middle, base + 16);
  });
}
