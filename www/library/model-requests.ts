// Sends the library's requests to a model.

export async function fetchModel(request: Request): Promise<Response> {
  try {
    return await fetch(request);
  } catch (error) {
    // `fetch` says only that it failed. A server that answers an opaque request is up, so CORS was the obstacle.
    const probe = { method: "HEAD", mode: "no-cors", credentials: "omit", signal: request.signal } as const;
    const isUp = await fetch(request.url, probe).then(Boolean, () => false);
    if (!isUp || new URL(request.url).origin === location.origin) throw error;
    throw new Error(`its CORS rules refuse requests from ${location.origin}`, { cause: error });
  }
}
