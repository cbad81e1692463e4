// Sends the request of a `send` step from the top frame, and waits for its answer.

import type { OwnAnswer, OwnRequest } from "../generated/types.ts";
import type { Frames } from "./frames.ts";

export async function sendRequest([top]: Frames, request: OwnRequest): Promise<OwnAnswer> {
  let answer = (await top?.call("startRequest", request)) && (await top?.call("answer"));
  while (answer === null) answer = await top?.call("answer");
  return answer ?? { status: null, body: "the page did not answer, or was left", redirect: null };
}
