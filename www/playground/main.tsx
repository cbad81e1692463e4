// Try the in-page library: workflows against the demo shop, and questions about a screenshot.

import { render } from "preact";
import { Screenshots } from "./screenshots.tsx";
import { Workflows } from "./workflows.tsx";

render(
  <main>
    <header>
      <h1>Surefoot playground</h1>
      <p>The library runs in this page, with no extension. Plain steps need no model.</p>
    </header>
    <Workflows />
    <Screenshots />
  </main>,
  document.body,
);
