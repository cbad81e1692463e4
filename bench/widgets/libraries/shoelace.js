/*! kinds: select long multiple radio switch date time slider stepper */
import "@shoelace-style/shoelace/dist/themes/light.css";
import "@shoelace-style/shoelace/dist/components/input/input.js";
import "@shoelace-style/shoelace/dist/components/option/option.js";
import "@shoelace-style/shoelace/dist/components/radio/radio.js";
import "@shoelace-style/shoelace/dist/components/radio-group/radio-group.js";
import "@shoelace-style/shoelace/dist/components/range/range.js";
import "@shoelace-style/shoelace/dist/components/select/select.js";
import "@shoelace-style/shoelace/dist/components/switch/switch.js";
import { COUNTRIES, DIGESTS, hold, kind, LABELS, ROOMS, root } from "../page.js";

// An option's value may not have spaces.
const options = (list) =>
  list.map((text) => `<sl-option value="${text.replace(" ", "_")}">${text}</sl-option>`).join("");

const CONTROLS = {
  select: `<sl-select label="Country" value="Denmark">${options(COUNTRIES)}</sl-select>`,
  long: `<sl-select label="Room" value="Room_1">${options(ROOMS)}</sl-select>`,
  multiple: `<sl-select label="Labels" value="Billing" multiple>${options(LABELS)}</sl-select>`,
  radio: `<sl-radio-group label="Digest" name="digest" value="Daily">
    ${DIGESTS.map((text) => `<sl-radio value="${text}">${text}</sl-radio>`).join("")}</sl-radio-group>`,
  switch: "<sl-switch>Reminders</sl-switch>",
  date: '<sl-input label="Due" type="date" value="2031-01-05"></sl-input>',
  time: '<sl-input label="Start" type="time" value="09:00"></sl-input>',
  slider: '<sl-range label="Volume" min="0" max="100" value="20"></sl-range>',
  stepper: '<sl-input label="Quantity" type="number" value="1"></sl-input>',
};

root.innerHTML = CONTROLS[kind];
const field = root.firstElementChild;

function report() {
  if (kind === "switch") hold(field.checked);
  else hold(kind === "long" ? field.value.replace("_", " ") : field.value);
}

field.updateComplete.then(report);
field.addEventListener("sl-change", report);
