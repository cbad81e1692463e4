// Takes the picture for a `looks like`, and counts the pixels in which it differs from a stored one.

import pixelmatch from "pixelmatch";
import type { CssPoint, CssRect, Image, PictureComparison, PictureRequest, Screenshot } from "../generated/types.ts";
import type { Frames } from "./frames.ts";

/** The pauses between the shots of a picture to store. Together they let a clock's seconds turn. */
const PAUSES_MS = [170, 930];
/** The side of the squares in which movement is found. */
const BLOCK = 8;
/** How far two colours may be apart, from 0 to 1. Smoothed edges are not counted at all. */
const THRESHOLD = 0.1;

export async function comparePicture(
  frames: Frames,
  capture: () => Promise<Screenshot>,
  { area, expected }: PictureRequest,
): Promise<PictureComparison> {
  const take = async (): Promise<ImageData> => cutOut(await capture(), area);
  await Promise.all(frames.map((frame) => frame.call("hideCaret", true)));
  try {
    if (expected !== null) return await compare(await take(), await decode(expected));
    // Firefox may still show the page as it was before it scrolled. A comparison is repeated, but this is not.
    await take();
    const found = await take();
    await clearMovingParts(found, take, frames, area ?? { x: 0, y: 0 });
    return {
      found: await encode(found),
      expected: null,
      difference: null,
      differing: 0,
      transparent: transparentPixels(found).length,
    };
  } finally {
    await Promise.all(frames.map((frame) => frame.call("hideCaret", false)));
  }
}

async function compare(found: ImageData, stored: ImageData): Promise<PictureComparison> {
  const { width, height } = found;
  const pictures = { found: await encode(found), expected: await encode(stored) };
  if (stored.width !== width || stored.height !== height)
    return { ...pictures, difference: null, differing: 0, transparent: 0 };
  const skipped = transparentPixels(stored);
  for (const at of skipped) stored.data.set(found.data.subarray(at, at + 4), at);
  const difference = new ImageData(width, height);
  const differing = pixelmatch(stored.data, found.data, difference.data, width, height, { threshold: THRESHOLD });
  return { ...pictures, difference: await encode(difference), differing, transparent: skipped.length };
}

async function clearMovingParts(
  picture: ImageData,
  take: () => Promise<ImageData>,
  [top]: Frames,
  origin: CssPoint,
): Promise<void> {
  const { width, height, data } = picture;
  const changed = new Map<string, CssPoint>();
  for (const pause of PAUSES_MS) {
    await new Promise((resolve) => setTimeout(resolve, pause));
    const [one, other] = [new Uint32Array(data.buffer), new Uint32Array((await take()).data.buffer)];
    for (const [at, pixel] of one.entries()) {
      if (pixel === other[at]) continue;
      const [x, y] = [at % width, Math.floor(at / width)];
      changed.set(`${Math.floor(x / BLOCK)} ${Math.floor(y / BLOCK)}`, { x: x + origin.x, y: y + origin.y });
    }
  }
  const points = [...changed.values()];
  const blocks = points.map(({ x, y }) => ({ x: x - BLOCK, y: y - BLOCK, width: 2 * BLOCK, height: 2 * BLOCK }));
  const context = canvasOf(width, height);
  context.putImageData(picture, 0, 0);
  for (const part of [...blocks, ...((await top?.call("movingParts", points.slice(0, 500))) ?? [])]) {
    // A clock's text grows and shrinks a little.
    context.clearRect(
      Math.floor(part.x - origin.x) - 2,
      Math.floor(part.y - origin.y) - 2,
      Math.ceil(part.width) + 5,
      Math.ceil(part.height) + 5,
    );
  }
  data.set(context.getImageData(0, 0, width, height).data);
}

/** The area in CSS pixels, with secrets and card fields painted over. */
async function cutOut({ dataUrl, viewport, masks }: Screenshot, area: CssRect | null): Promise<ImageData> {
  const { x, y, width, height } = area ?? { x: 0, y: 0, ...viewport };
  const context = canvasOf(Math.max(1, Math.round(width)), Math.max(1, Math.round(height)));
  context.translate(-Math.round(x), -Math.round(y));
  context.drawImage(await bitmapOf(dataUrl.slice(dataUrl.indexOf(",") + 1)), 0, 0, viewport.width, viewport.height);
  for (const mask of masks) context.fillRect(mask.x - 2, mask.y - 2, mask.width + 4, mask.height + 4);
  return context.getImageData(0, 0, context.canvas.width, context.canvas.height);
}

/** The offsets of their first bytes. */
function transparentPixels({ data }: ImageData): number[] {
  const offsets = [];
  for (let at = 0; at < data.length; at += 4) if (data[at + 3] === 0) offsets.push(at);
  return offsets;
}

function canvasOf(width: number, height: number): OffscreenCanvasRenderingContext2D {
  return new OffscreenCanvas(width, height).getContext("2d", {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
}

function bitmapOf(base64: string): Promise<ImageBitmap> {
  return createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
}

async function decode(base64: string): Promise<ImageData> {
  const bitmap = await bitmapOf(base64).catch(() => {
    throw new Error("the stored file is not a picture; make it again with --update");
  });
  const context = canvasOf(bitmap.width, bitmap.height);
  context.drawImage(bitmap, 0, 0);
  return context.getImageData(0, 0, bitmap.width, bitmap.height);
}

async function encode(pixels: ImageData): Promise<Image> {
  const { width, height } = pixels;
  const context = canvasOf(width, height);
  context.putImageData(pixels, 0, 0);
  const bytes = new Uint8Array(await (await context.canvas.convertToBlob()).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return { mediaType: "image/png", base64, width, height };
}
