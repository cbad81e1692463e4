// The entry point of the popup and the side panel.

import { render } from "preact";
import { App } from "../panel/app.tsx";
import { connect } from "../panel/connection.ts";

// A popup takes its size from its content; a side panel gives one.
document.documentElement.classList.toggle("popup", !new URLSearchParams(location.search).has("side"));
connect((view) => render(<App view={view} />, document.body));
