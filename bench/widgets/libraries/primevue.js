/*! kinds: select long search multiple tree radio switch date range time slider stepper code */
import Aura from "@primeuix/themes/aura";
import AutoComplete from "primevue/autocomplete";
import CascadeSelect from "primevue/cascadeselect";
import PrimeVue from "primevue/config";
import DatePicker from "primevue/datepicker";
import InputNumber from "primevue/inputnumber";
import InputOtp from "primevue/inputotp";
import MultiSelect from "primevue/multiselect";
import RadioButton from "primevue/radiobutton";
import Select from "primevue/select";
import Slider from "primevue/slider";
import ToggleSwitch from "primevue/toggleswitch";
import { createApp, ref, watchEffect } from "vue";
import {
  COUNTRIES,
  DIGESTS,
  hold,
  isoDate,
  isoTime,
  kind,
  LABELS,
  OFFICES,
  ROOMS,
  root,
  searchCities,
} from "../page.js";

// As in each component's "Accessibility" section: `for` where it has an input, and otherwise `aria-labelledby`.
const labelFor = (text, control) => `<label for="field">${text}</label>${control}`;
const labelledBy = (text, control) => `<span id="label">${text}</span>${control}`;

const CONTROLS = {
  select: {
    start: "Denmark",
    template: labelledBy("Country", `<Select v-model="value" :options="COUNTRIES" aria-labelledby="label" />`),
  },
  long: {
    start: "Room 1",
    template: labelledBy(
      "Room",
      `<Select v-model="value" :options="ROOMS" :virtualScrollerOptions="{ itemSize: 38 }" aria-labelledby="label" />`,
    ),
  },
  search: {
    start: null,
    // The model is the typed text until a suggestion is chosen.
    format: (city) => city?.name ?? "",
    template: labelFor(
      "City",
      `<AutoComplete v-model="value" inputId="field" optionLabel="name" :suggestions="cities" @complete="search" />`,
    ),
  },
  multiple: {
    start: ["Billing"],
    template: labelledBy("Labels", `<MultiSelect v-model="value" :options="LABELS" aria-labelledby="label" />`),
  },
  tree: {
    start: null,
    format: (office) => office?.label ?? "",
    template: labelledBy(
      "Office",
      `<CascadeSelect v-model="value" :options="OFFICES" optionLabel="label" optionGroupLabel="label"
        :optionGroupChildren="['children', 'children']" placeholder="Select" aria-labelledby="label" />`,
    ),
  },
  radio: {
    start: "Daily",
    template: `<span>Digest</span>
      <div v-for="item in DIGESTS" :key="item" style="display: flex; gap: 8px">
        <RadioButton v-model="value" :inputId="item" name="digest" :value="item" /><label :for="item">{{ item }}</label>
      </div>`,
  },
  switch: { start: false, template: labelFor("Reminders", `<ToggleSwitch v-model="value" inputId="field" />`) },
  date: {
    start: new Date(2031, 0, 5),
    format: isoDate,
    template: labelFor("Due", `<DatePicker v-model="value" inputId="field" />`),
  },
  range: {
    start: [new Date(2031, 0, 5), new Date(2031, 0, 9)],
    format: (dates) => dates?.map(isoDate),
    template: labelFor(
      "Stay",
      `<DatePicker v-model="value" inputId="field" selectionMode="range" :manualInput="false" />`,
    ),
  },
  time: {
    start: new Date(2031, 0, 5, 9),
    format: isoTime,
    template: labelFor("Start", `<DatePicker v-model="value" inputId="field" timeOnly />`),
  },
  slider: { start: 20, template: labelledBy("Volume", `<Slider v-model="value" aria-labelledby="label" />`) },
  stepper: { start: 1, template: labelFor("Quantity", `<InputNumber v-model="value" inputId="field" />`) },
  code: { start: "", template: `<span>Code</span><InputOtp v-model="value" :length="6" />` },
};

const { start, format = (value) => value ?? "", template } = CONTROLS[kind];

createApp({
  components: {
    AutoComplete,
    CascadeSelect,
    DatePicker,
    InputNumber,
    InputOtp,
    MultiSelect,
    RadioButton,
    Select,
    Slider,
    ToggleSwitch,
  },
  template: `<div style="display: flex; flex-direction: column; gap: 8px">${template}</div>`,
  setup() {
    const value = ref(start);
    watchEffect(() => hold(format(value.value)));
    const cities = ref([]);
    async function search({ query }) {
      cities.value = (await searchCities(query)).map((name) => ({ name }));
    }
    return { value, cities, search, COUNTRIES, DIGESTS, LABELS, OFFICES, ROOMS };
  },
})
  .use(PrimeVue, { theme: { preset: Aura } })
  .mount(root);
