/*! kinds: select long search multiple radio switch date time slider stepper */
import "@vaadin/checkbox";
import "@vaadin/combo-box";
import "@vaadin/date-picker";
import "@vaadin/integer-field";
import "@vaadin/multi-select-combo-box";
import "@vaadin/radio-group";
import "@vaadin/select";
import "@vaadin/slider";
import "@vaadin/time-picker";
import { COUNTRIES, DIGESTS, hold, kind, LABELS, ROOMS, root, searchCities } from "../page.js";

const create = (tag, properties) => Object.assign(document.createElement(`vaadin-${tag}`), properties);

function show(tag, properties, model = "value", event = `${model}-changed`) {
  const field = create(tag, properties);
  field.addEventListener(event, ({ detail }) => hold(detail.value));
  hold(properties[model]);
  return root.appendChild(field);
}

async function dataProvider({ filter }, done) {
  const cities = await searchCities(filter);
  done(cities, cities.length);
}

const pages = {
  select: () =>
    show("select", { label: "Country", items: COUNTRIES.map((label) => ({ label, value: label })), value: "Denmark" }),
  long: () => show("combo-box", { label: "Room", items: ROOMS, value: "Room 1" }),
  search: () => show("combo-box", { label: "City", dataProvider, value: "" }),
  multiple: () =>
    show(
      "multi-select-combo-box",
      { label: "Labels", items: LABELS, selectedItems: ["Billing"] },
      "selectedItems",
      "selected-items-changed",
    ),
  radio: () =>
    show("radio-group", { label: "Digest", value: "Daily" }).append(
      ...DIGESTS.map((label) => create("radio-button", { label, value: label, checked: label === "Daily" })),
    ),
  switch: () => show("checkbox", { label: "Reminders", checked: false }, "checked"),
  date: () => show("date-picker", { label: "Due", value: "2031-01-05" }),
  time: () => show("time-picker", { label: "Start", value: "09:00" }),
  slider: () => show("slider", { label: "Volume", min: 0, max: 100, value: 20 }),
  stepper: () => show("integer-field", { label: "Quantity", value: "1", stepButtonsVisible: true }),
};
pages[kind]();
