// Gets screenshots for the library: from the caller, or from the browser's tab sharing.

import type { Picture } from "./api.ts";

const NO_PIXELS = "this needs a screenshot: give takeScreenshot to Surefoot.create, pass an image, or share this tab";
/** A shared tab that does not change sends no frames. */
const FRAME_WAIT_MS = 200;
/** The browser's sharing bar takes a strip off the viewport, and the video follows later. */
const FRAMES_TO_FIT = 25;

export async function dataUrlOf(picture: Picture): Promise<string> {
  if (typeof picture === "string") return picture.startsWith("data:") ? picture : `data:image/png;base64,${picture}`;
  const isBytes = picture instanceof Blob || picture instanceof ArrayBuffer || ArrayBuffer.isView(picture);
  if (!isBytes) return drawn(await createImageBitmap(picture));
  const reader = new FileReader();
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(new Blob([picture as BlobPart]));
  });
}

function drawn(bitmap: ImageBitmap): string {
  const canvas = Object.assign(document.createElement("canvas"), { width: bitmap.width, height: bitmap.height });
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
  bitmap.close();
  return canvas.toDataURL();
}

export class TabSharing {
  #video: HTMLVideoElement | undefined;

  async take(): Promise<ImageBitmap> {
    if (!(this.#video?.srcObject as MediaStream | undefined)?.active) this.#video = await share();
    const video = this.#video as HTMLVideoElement;
    for (let frames = 0; frames < FRAMES_TO_FIT; frames++) {
      await new Promise((resolve) => {
        video.requestVideoFrameCallback(() => video.requestVideoFrameCallback(resolve));
        setTimeout(resolve, FRAME_WAIT_MS);
      });
      // Masks and hints are placed by the viewport, so a picture of anything else would be masked in the wrong places.
      const misfit = Math.abs(video.videoWidth / video.videoHeight - innerWidth / innerHeight);
      if (misfit <= 0.05) return createImageBitmap(video);
    }
    this.stop();
    throw new Error(`what was shared is not this tab; ${NO_PIXELS}`);
  }

  stop(): void {
    for (const track of (this.#video?.srcObject as MediaStream | undefined)?.getTracks() ?? []) track.stop();
  }
}

async function share(): Promise<HTMLVideoElement> {
  try {
    const options = { video: { displaySurface: "browser" }, preferCurrentTab: true, surfaceSwitching: "exclude" };
    const srcObject = await navigator.mediaDevices.getDisplayMedia(options);
    const video = Object.assign(document.createElement("video"), { srcObject, muted: true });
    await video.play();
    return video;
  } catch (error) {
    throw new Error(`${NO_PIXELS} (${(error as Error).message})`);
  }
}
