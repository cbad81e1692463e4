/*! kinds: select long search multiple tree radio switch date range time slider stepper code */
import "element-plus/dist/index.css";
import ElementPlus from "element-plus";
import { createApp, ref, watchEffect } from "vue";
import { COUNTRIES, DIGESTS, hold, kind, LABELS, OFFICES, ROOMS, root, searchCities } from "../page.js";

const options = (list) => `<el-option v-for="item in ${list}" :key="item" :label="item" :value="item" />`;

const CONTROLS = {
  select: {
    label: "Country",
    start: "Denmark",
    control: `<el-select v-model="value">${options("COUNTRIES")}</el-select>`,
  },
  long: { label: "Room", start: "Room 1", control: `<el-select-v2 v-model="value" :options="rooms" />` },
  search: {
    label: "City",
    control: `<el-select v-model="value" filterable remote :remote-method="search" :loading="loading">${options("cities")}</el-select>`,
  },
  multiple: {
    label: "Labels",
    start: ["Billing"],
    control: `<el-select v-model="value" multiple>${options("LABELS")}</el-select>`,
  },
  tree: {
    label: "Office",
    start: [],
    format: (path) => path?.at(-1) ?? "",
    control: `<el-cascader v-model="value" :options="OFFICES" />`,
  },
  radio: {
    label: "Digest",
    start: "Daily",
    control: `<el-radio-group v-model="value">
      <el-radio v-for="item in DIGESTS" :key="item" :value="item">{{ item }}</el-radio>
    </el-radio-group>`,
  },
  switch: { label: "Reminders", start: false, control: `<el-switch v-model="value" />` },
  date: {
    label: "Due",
    start: "2031-01-05",
    control: `<el-date-picker v-model="value" type="date" value-format="YYYY-MM-DD" />`,
  },
  range: {
    label: "Stay",
    start: ["2031-01-05", "2031-01-09"],
    control: `<el-date-picker v-model="value" type="daterange" value-format="YYYY-MM-DD" />`,
  },
  time: {
    label: "Start",
    start: "09:00",
    control: `<el-time-picker v-model="value" format="HH:mm" value-format="HH:mm" />`,
  },
  slider: { label: "Volume", start: 20, control: `<el-slider v-model="value" />` },
  stepper: { label: "Quantity", start: 1, control: `<el-input-number v-model="value" />` },
  code: { label: "Code", start: "", control: `<el-input-otp v-model="value" />` },
};

const { label, start, format = (value) => value ?? "", control } = CONTROLS[kind];

createApp({
  template: `<el-form label-width="auto"><el-form-item label="${label}">${control}</el-form-item></el-form>`,
  setup() {
    const value = ref(start);
    watchEffect(() => hold(format(value.value)));
    const cities = ref([]);
    const loading = ref(false);
    let latest;
    async function search(text) {
      latest = text;
      loading.value = true;
      const found = await searchCities(text);
      if (latest !== text) return;
      cities.value = found;
      loading.value = false;
    }
    const rooms = ROOMS.map((room) => ({ label: room, value: room }));
    return { value, cities, loading, search, rooms, COUNTRIES, DIGESTS, LABELS, OFFICES };
  },
})
  .use(ElementPlus)
  .mount(root);
