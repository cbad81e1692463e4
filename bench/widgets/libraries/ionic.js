/*! kinds: select long multiple radio switch date time slider stepper code */
import "@ionic/core/css/core.css";
import "@ionic/core/css/normalize.css";
import "@ionic/core/css/structure.css";
import "@ionic/core/css/typography.css";
import { initialize } from "@ionic/core/components";
import { defineCustomElement as datetime } from "@ionic/core/components/ion-datetime.js";
import { defineCustomElement as datetimeButton } from "@ionic/core/components/ion-datetime-button.js";
import { defineCustomElement as input } from "@ionic/core/components/ion-input.js";
import { defineCustomElement as inputOtp } from "@ionic/core/components/ion-input-otp.js";
import { defineCustomElement as item } from "@ionic/core/components/ion-item.js";
import { defineCustomElement as label } from "@ionic/core/components/ion-label.js";
import { defineCustomElement as modal } from "@ionic/core/components/ion-modal.js";
import { defineCustomElement as radio } from "@ionic/core/components/ion-radio.js";
import { defineCustomElement as radioGroup } from "@ionic/core/components/ion-radio-group.js";
import { defineCustomElement as range } from "@ionic/core/components/ion-range.js";
import { defineCustomElement as select } from "@ionic/core/components/ion-select.js";
import { defineCustomElement as selectOption } from "@ionic/core/components/ion-select-option.js";
import { defineCustomElement as toggle } from "@ionic/core/components/ion-toggle.js";
import { COUNTRIES, DIGESTS, hold, kind, LABELS, ROOMS, root } from "../page.js";

initialize();
for (const define of [
  datetime,
  datetimeButton,
  input,
  inputOtp,
  item,
  label,
  modal,
  radio,
  radioGroup,
  range,
  select,
  selectOption,
  toggle,
])
  define();

const row = (html) => `<ion-item>${html}</ion-item>`;
const choice = (attributes, list) =>
  row(
    `<ion-select id="field" ${attributes}>${list.map((text) => `<ion-select-option value="${text}">${text}</ion-select-option>`).join("")}</ion-select>`,
  );
const picker = (text, presentation) => `
  ${row(`<ion-label>${text}</ion-label><ion-datetime-button datetime="field"></ion-datetime-button>`)}
  <ion-modal><ion-datetime id="field" presentation="${presentation}"></ion-datetime></ion-modal>`;

const CONTROLS = {
  select: { start: "Denmark", html: choice('label="Country"', COUNTRIES) },
  long: { start: "Room 1", html: choice('label="Room"', ROOMS) },
  multiple: { start: ["Billing"], html: choice('label="Labels" multiple="true"', LABELS) },
  radio: {
    start: "Daily",
    html: `<ion-radio-group id="field"><ion-label>Digest</ion-label>
      ${DIGESTS.map((text) => row(`<ion-radio value="${text}">${text}</ion-radio>`)).join("")}</ion-radio-group>`,
  },
  switch: { start: false, property: "checked", html: row('<ion-toggle id="field">Reminders</ion-toggle>') },
  date: { start: "2031-01-05T00:00:00", format: (iso) => iso?.slice(0, 10), html: picker("Due", "date") },
  time: { start: "2031-01-05T09:00:00", format: (iso) => iso?.slice(11, 16), html: picker("Start", "time") },
  slider: { start: 20, html: row('<ion-range id="field" label="Volume"></ion-range>') },
  stepper: {
    start: 1,
    event: "ionInput",
    html: row('<ion-input id="field" type="number" label="Quantity"></ion-input>'),
  },
  code: {
    start: "",
    event: "ionInput",
    html: '<ion-label>Code</ion-label><ion-input-otp id="field" length="6"></ion-input-otp>',
  },
};

const { start, property = "value", event = "ionChange", format = (value) => value, html } = CONTROLS[kind];

root.innerHTML = html;
const field = document.getElementById("field");
field[property] = start;
hold(format(start));
field.addEventListener(event, ({ detail }) => hold(format(detail[property])));
