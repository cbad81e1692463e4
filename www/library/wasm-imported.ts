// Finds the core for a bundler's development server, which may refuse to serve a file that nothing imports.

export async function findWasm(): Promise<URL | Uint8Array> {
  return (await import("#wasm-bytes")).default;
}
