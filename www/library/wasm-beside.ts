// Finds the core beside the script. Bundlers copy a file that is named in this way.

export async function findWasm(): Promise<URL | Uint8Array> {
  return new URL("./surefoot.wasm", import.meta.url);
}
