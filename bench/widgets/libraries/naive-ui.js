/*! kinds: select long search multiple tree radio switch date range time slider stepper code */
import naive from "naive-ui";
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

const toOptions = (list) => list.map((label) => ({ label, value: label }));
const day = (date) => new Date(2031, 0, date).getTime();
const readDate = (time) => time && isoDate(new Date(time));
const select = (more = "") => `<n-select v-model:value="value" :options="options" ${more} />`;

const {
  label,
  template,
  start,
  list = [],
  read = (value) => value,
} = {
  select: { label: "Country", start: "Denmark", list: toOptions(COUNTRIES), template: select() },
  long: { label: "Room", start: "Room 1", list: toOptions(ROOMS), template: select() },
  search: {
    label: "City",
    start: null,
    read: (city) => city ?? "",
    template: select(`filterable remote :loading="loading" @search="search"`),
  },
  multiple: { label: "Labels", start: ["Billing"], list: toOptions(LABELS), template: select("multiple") },
  tree: {
    label: "Office",
    start: null,
    list: OFFICES,
    read: (office) => office ?? "",
    template: `<n-cascader v-model:value="value" :options="options" check-strategy="child" />`,
  },
  radio: {
    label: "Digest",
    start: "Daily",
    list: DIGESTS,
    template: `<n-radio-group v-model:value="value" name="digest">
      <n-radio v-for="option in options" :key="option" :value="option">{{ option }}</n-radio>
    </n-radio-group>`,
  },
  switch: { label: "Reminders", start: false, template: `<n-switch v-model:value="value" />` },
  date: {
    label: "Due",
    start: day(5),
    read: readDate,
    template: `<n-date-picker v-model:value="value" type="date" />`,
  },
  range: {
    label: "Stay",
    start: [day(5), day(9)],
    read: (range) => range?.map(readDate),
    template: `<n-date-picker v-model:value="value" type="daterange" />`,
  },
  time: {
    label: "Start",
    start: new Date(2031, 0, 5, 9, 0).getTime(),
    read: (time) => time && isoTime(new Date(time)),
    template: `<n-time-picker v-model:value="value" format="HH:mm" />`,
  },
  slider: { label: "Volume", start: 20, template: `<n-slider v-model:value="value" />` },
  stepper: { label: "Quantity", start: 1, template: `<n-input-number v-model:value="value" />` },
  code: {
    label: "Code",
    start: [],
    read: (digits) => digits?.join("") ?? "",
    template: `<n-input-otp v-model:value="value" />`,
  },
}[kind];

function setup() {
  const value = ref(start);
  const options = ref(list);
  const loading = ref(false);
  let latest;
  async function search(text) {
    latest = text;
    loading.value = true;
    const cities = await searchCities(text);
    if (text !== latest) return;
    options.value = toOptions(cities);
    loading.value = false;
  }
  watchEffect(() => hold(read(value.value)));
  return { value, options, loading, search };
}

createApp({ setup, template: `<n-form><n-form-item label="${label}">${template}</n-form-item></n-form>` })
  .use(naive)
  .mount(root);
