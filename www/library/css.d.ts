declare module "*/panel.css" {
  const text: string;
  export default text;
}
