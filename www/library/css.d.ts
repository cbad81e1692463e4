// Lets the panel import its style sheet as text.

declare module "*/panel.css" {
  const text: string;
  export default text;
}
