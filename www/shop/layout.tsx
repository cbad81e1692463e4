// The layout around every page of the shop.

import type { ComponentChildren } from "preact";
import { CookieBanner } from "./cookie-banner";
import { logOut } from "./session";

export function Layout({ page, children }: { page: string; children: ComponentChildren }) {
  const link = (name: string, label: string) => (
    <a href={`${name}.html`} aria-current={page === name ? "page" : undefined}>
      {label}
    </a>
  );
  return (
    <>
      <header>
        <span class="brand">
          <img src="logo.svg" alt="" width="32" height="32" />
          Ridgeline
        </span>
        {page !== "login" && (
          <nav aria-label="Main">
            {link("catalogue", "Catalogue")}
            {link("sales", "Sales")}
            <a href="index.html" onClick={logOut}>
              Log out
            </a>
          </nav>
        )}
      </header>
      <main>{children}</main>
      <footer>
        A demo shop for Surefoot. Nothing is charged or shipped.{" "}
        {window.parent === window && <a href="?panel">Try steps here</a>}
      </footer>
      <CookieBanner />
    </>
  );
}
