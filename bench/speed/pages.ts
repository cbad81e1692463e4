// The pages. Controls stand at fixed pixels, and each state has its own background, so that the scripted model can
// serve a tool that sends it nothing but a picture.

import { SHOWS } from "./cases.ts";

export const CONTROL = { left: 490, width: 300, height: 40 };
export const LOGIN_MS = 300;
export const SPINNER_MS = 1500;

const STYLE = `<style>
  body { margin: 0; min-height: 100vh; font: 16px sans-serif; background: white }
  nav a { display: inline-block; margin: 16px }
  main :is(h1, label, input, button, a, div), aside button { position: fixed; left: ${CONTROL.left}px }
  input, button { box-sizing: border-box; width: ${CONTROL.width}px; height: ${CONTROL.height}px }
  h1 { top: 100px }
  aside { position: fixed; top: 660px; bottom: 0; width: 100%; text-align: center; background: gainsboro }
  .spinner { top: 220px; padding: 18px; border: 6px solid gray; border-left-color: black; border-radius: 50%;
    animation: turn 1s linear infinite }
  @keyframes turn { to { transform: rotate(360deg) } }
</style>`;

/** A page reports when it showed its result only on unloading, since an earlier request could delay a tool. */
const BEHIND_SPINNER = `<script>
  let shownAt = null;
  async function behindSpinner(title, work) {
    const main = document.querySelector("main");
    document.body.style.background = "#fcc";
    main.innerHTML = '<h1 aria-busy="true">${SHOWS.spinner}</h1><div class="spinner" role="progressbar"></div>';
    await work;
    document.body.style.background = "#cfc";
    main.innerHTML = '<h1>' + title + ': ${SHOWS.result}</h1><button style="top: 560px">Export</button>';
    shownAt = Date.now();
  }
  onpagehide = () => navigator.sendBeacon("/word" + location.search, JSON.stringify(shownAt));
</script>`;

/**
 * A large page is still being laid out when it has loaded, and no tool's time should begin before that is over. The
 * query is read at once, since Rust's docs rewrite their address.
 */
export const TELLS_PAINTED = `<script>{
  const tell = navigator.sendBeacon.bind(navigator, "/word" + location.search, "0");
  addEventListener("load", () => requestAnimationFrame(() => requestAnimationFrame(() => tell())));
}</script>`;

function page(title: string, body: string): string {
  return `<!doctype html><html lang="en"><meta charset="utf-8"><title>${title}</title><link rel="icon" href="data:,">${body}`;
}

function field(name: string, type: string, top: number): string {
  const id = name.toLowerCase();
  return `<label for="${id}" style="top: ${top - 30}px">${name}</label>
    <input id="${id}" type="${type}" aria-label="${name}" autocomplete="off" style="top: ${top}px">`;
}

function report(work: string): string {
  return page(
    "Reports",
    `${STYLE}<main><h1>Reports</h1><button style="top: 400px">Load report</button></main>${BEHIND_SPINNER}
    <script>document.querySelector("button").onclick = () => behindSpinner("Report", ${work})</script>`,
  );
}

function orders(count: number): string {
  const rows = Array.from({ length: count }, (_, index) => {
    const n = index + 1;
    const cells = [n, `<a href="#${n}">Order ${n}</a>`, `Customer ${n % 997}`, `$${n % 883}.00`];
    return `<tr><td>${cells.join("<td>")}<td><button>Edit ${n}</button>`;
  });
  const head = "<thead><tr><th>No.<th>Order<th>Customer<th>Total<th>Action";
  return page("Orders", `<h1>Orders</h1><table>${head}<tbody>${rows.join("\n")}</table>${TELLS_PAINTED}`);
}

export const PAGES: Record<string, string> = {
  "/idle": page("Idle", "<h1>Idle</h1><p>A tool rests here while another is measured.</p>"),
  "/login": page(
    "Sign in",
    `${STYLE}<nav><a href="#shop">Shop</a><a href="#prices">Prices</a><a href="#help">Help</a></nav>
    <main><form>
      <h1>Your account</h1>${field("Email", "text", 230)}${field("Password", "password", 320)}
      <button style="top: 400px">Sign in</button><a href="#lost" style="top: 460px">Lost your key?</a>
    </form></main>
    <aside role="dialog" aria-label="Consent"><p>This site keeps cookies.</p>
      <button style="top: 720px" onclick="this.parentNode.remove()">Accept cookies</button></aside>
    ${BEHIND_SPINNER}<script>
      document.querySelector("form").onsubmit = (event) => {
        event.preventDefault();
        const body = JSON.stringify({ email: email.value, password: password.value,
          banner: document.querySelector("aside") !== null, width: innerWidth, height: innerHeight });
        behindSpinner("Dashboard", fetch("/api/login", { method: "POST", body }));
      };
    </script>`,
  ),
  "/request": report(`fetch("/api/report")`),
  "/timer": report(`new Promise((done) => setTimeout(done, ${SPINNER_MS}))`),
  "/chapters": page(
    "Book",
    `${STYLE}<main><h1>Chapter 1</h1><button style="top: 400px">Next</button></main><script>
      let chapter = 1;
      document.querySelector("button").onclick = () => (document.querySelector("h1").textContent = "Chapter " + ++chapter);
      onpagehide = () => navigator.sendBeacon("/word" + location.search, chapter);
    </script>`,
  ),
  "/orders/5000": orders(5000),
  "/orders/50000": orders(50_000),
};
