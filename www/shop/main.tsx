// The shop's entry point, which renders the page that the HTML file names.

import { type FunctionComponent, render } from "preact";
import { Catalogue } from "./catalogue";
import { Checkout } from "./checkout";
import { Layout } from "./layout";
import { Login } from "./login";
import { Sales } from "./sales";
import { isLoggedIn } from "./session";

const PAGES: Record<string, FunctionComponent> = {
  login: Login,
  catalogue: Catalogue,
  checkout: Checkout,
  sales: Sales,
};

const page = document.body.dataset.page ?? "login";
const Page = PAGES[page];
const root = document.getElementById("app");

// The floating panel stays for as long as the tab, once it has been asked for.
if (new URLSearchParams(location.search).has("panel")) sessionStorage.setItem("shop:panel", "on");
if (sessionStorage.getItem("shop:panel") && window.parent === window)
  document.head.append(Object.assign(document.createElement("script"), { type: "module", src: "../panel.js" }));

if (page !== "login" && !isLoggedIn()) {
  location.replace("./");
} else if (Page && root) {
  render(
    <Layout page={page}>
      <Page />
    </Layout>,
    root,
  );
}
