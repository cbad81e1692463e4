// Markup as each CSS library's documentation gives it, and plain pages. The labels are model-labelled.

import type { Library } from "./sample.ts";

const spinkit = (name: string, part: string, count: number): string =>
  `<div class="sk-${name}">${`<div class="sk-${name}-${part}"></div>`.repeat(count)}</div>`;

export const STYLE_SHEETS: Library[] = [
  {
    name: "bootstrap",
    styles: ["bootstrap/dist/css/bootstrap.min.css"],
    samples: [
      ["loading", '<div class="spinner-border" role="status"><span class="visually-hidden">Loading...</span></div>'],
      ["loading", '<div class="spinner-grow text-danger"></div>'],
      ["loading", '<p class="placeholder-glow"><span class="placeholder col-7"></span></p>'],
      ["loading", '<p class="placeholder-wave"><span class="placeholder col-12"></span></p>'],
      ["error", '<div class="alert alert-danger" role="alert">That coupon belongs to another account.</div>'],
      ["error", '<input class="form-control is-invalid"><div class="invalid-feedback">Please choose a username.</div>'],
      ["error", '<div class="toast show text-bg-danger"><div class="toast-body">Upload interrupted</div></div>'],
      ["success", '<div class="alert alert-success" role="alert">Well done! Your profile is live.</div>'],
      ["success", '<div class="toast show" role="alert"><div class="toast-body">Message sent</div></div>'],
      ["ready", '<div class="alert alert-info" role="alert">Maintenance is planned for Sunday.</div>'],
      ["ready", '<div class="alert alert-warning" role="alert">Your trial ends in 3 days.</div>'],
      ["ready", '<input class="form-control"><div class="invalid-feedback">Please choose a username.</div>'],
      ["ready", '<p class="text-danger">$24.00</p><button class="btn btn-danger">Delete account</button>'],
      [
        "ready",
        `<div class="progress" role="progressbar" aria-valuenow="75">
        <div class="progress-bar progress-bar-striped progress-bar-animated" style="width: 75%"></div></div>`,
      ],
      ["ready", '<table class="table"><tr><td>Nightly<td><span class="badge text-bg-danger">Failed</span></table>'],
    ],
  },
  {
    name: "bulma",
    styles: ["bulma/css/bulma.min.css"],
    samples: [
      ["loading", '<button class="button is-primary is-loading">Save</button>'],
      ["loading", '<progress class="progress is-small" max="100">15%</progress>'],
      ["loading", '<div class="skeleton-lines"><div></div><div></div><div></div></div>'],
      ["loading", '<h1 class="title is-skeleton">Title</h1>'],
      ["error", '<div class="notification is-danger">We lost the connection to your bank.</div>'],
      ["error", '<input class="input is-danger"><p class="help is-danger">This email is invalid</p>'],
      ["success", '<div class="notification is-success">Your booking is in.</div>'],
      ["ready", '<span class="tag is-danger">Sold out</span> <span class="tag is-success">New</span>'],
      ["ready", '<progress class="progress is-danger" value="90" max="100">90%</progress>'],
    ],
  },
  {
    name: "semantic-ui",
    styles: ["semantic-ui-css/semantic.min.css"],
    samples: [
      ["loading", '<div class="ui active inline loader"></div>'],
      ["loading", '<div class="ui loading segment"><p>Old figures</p></div>'],
      ["loading", '<div class="ui placeholder"><div class="line"></div><div class="line"></div></div>'],
      ["error", '<div class="ui negative message"><div class="header">We can\'t apply that discount</div></div>'],
      ["success", '<div class="ui positive message"><div class="header">You are eligible for a reward</div></div>'],
      [
        "empty",
        '<div class="ui placeholder segment"><div class="ui icon header">No documents are listed for this customer.</div></div>',
      ],
      ["ready", '<div class="ui loader"></div><div class="ui red label">3</div>'],
    ],
  },
  {
    name: "uikit",
    styles: ["uikit/dist/css/uikit.min.css"],
    samples: [
      [
        "loading",
        '<div class="uk-spinner uk-icon"><svg width="30" height="30"><circle fill="none" stroke="#000" cx="15" cy="15" r="14"/></svg></div>',
      ],
      ["error", '<div class="uk-alert uk-alert-danger"><p>The file is larger than 5 MB.</p></div>'],
      ["success", '<div class="uk-alert uk-alert-success"><p>Settings updated.</p></div>'],
      ["ready", '<div class="uk-alert uk-alert-primary"><p>If you get an error, clear your cache.</p></div>'],
    ],
  },
  {
    name: "primer",
    styles: ["@primer/css/dist/primer.css"],
    samples: [
      ["loading", '<span>Loading</span><span class="AnimatedEllipsis"></span>'],
      ["error", '<div class="flash flash-error">Incorrect username or password.</div>'],
      ["success", '<div class="flash flash-success">Repository transferred.</div>'],
      ["empty", '<div class="blankslate"><h3>Welcome to issues</h3><p>Issues track ideas and bugs.</p></div>'],
    ],
  },
  {
    name: "pico",
    styles: ["@picocss/pico/css/pico.min.css"],
    samples: [
      ["loading", '<article aria-busy="true"></article>'],
      ["error", '<input aria-invalid="true" aria-describedby="h"><small id="h">Use your work address</small>'],
      ["ready", '<input aria-invalid="false" aria-describedby="h"><small id="h">Use your work address</small>'],
    ],
  },
  {
    name: "spinkit",
    styles: ["spinkit/spinkit.min.css"],
    samples: [
      ["loading", spinkit("chase", "dot", 6)],
      ["loading", spinkit("wave", "rect", 5)],
      ["loading", spinkit("grid", "cube", 9)],
      ["loading", spinkit("bounce", "dot", 2)],
      ["loading", '<div class="sk-plane"></div>'],
    ],
  },
  {
    name: "plain",
    samples: [
      ["loading", "<p>Please wait…</p>"],
      ["error", "<h1>Something went wrong</h1><p>We are looking into it.</p>"],
      ["error", "<h1>502 Bad Gateway</h1><hr>nginx"],
      ["error", '<p style="color: red">Passwords do not match</p>'],
      ["error", '<div role="status" style="color: green">Saved 3 of 5 rows; 2 failed</div>'],
      ["success", "<h1>Thank you for your order</h1><p>Number 1042</p>"],
      ["empty", "<h2>Your basket is empty</h2>"],
      ["empty", "<table><tr><th>Name<tr><td>No matching records found</table>"],
      ["ready", '<p role="status">0 errors, 0 warnings</p>'],
      ["ready", "<h1>Error handling</h1><p>Learn what to do when a request has failed.</p><pre>Error: not found</pre>"],
      ["ready", "<h1>Customer success stories</h1><p>No credit card required.</p>"],
      ["ready", '<p>ACME <span style="color: #d00">−3.2%</span> INIT <span style="color: #080">+1.1%</span></p>'],
      [
        "ready",
        '<label>Name <span style="color: red">*</span><input></label><p style="color: red">* Required fields</p>',
      ],
      [
        "ready",
        '<style>@keyframes a { to { rotate: 1turn } }</style><img alt="logo" width="60" height="60" style="animation: a 2s infinite">',
      ],
      [
        "ready",
        '<style>@keyframes a { 50% { opacity: 0 } }</style><i style="display: inline-block; padding: 5px; background: red; animation: a 1s infinite"></i> Live',
      ],
      ["ready", '<marquee>Free delivery this week</marquee><meter value="0.4"></meter>'],
    ],
  },
];
