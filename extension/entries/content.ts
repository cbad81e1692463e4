import { serveFrame } from "../browser/content.ts";

// It may come both by registration and by injection.
const world = globalThis as { surefoot?: true };
if (!world.surefoot) {
  world.surefoot = true;
  serveFrame();
}
