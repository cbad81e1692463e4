// Lets the panel import its style sheet as text.

declare module "#wasm-bytes" {
  const bytes: Uint8Array;
  export default bytes;
}

declare module "*/panel.css" {
  const text: string;
  export default text;
}
