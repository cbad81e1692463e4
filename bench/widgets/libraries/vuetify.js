/*! kinds: select long search multiple radio switch date range time slider stepper code */
// Vuetify reads process.env, which an application's bundler would define.
import "data:text/javascript,globalThis.process = { env: {} }";
import "vuetify/styles";
import { createApp, ref, watchEffect } from "vue";
import { createVuetify } from "vuetify";
import * as components from "vuetify/components";
import { aliases, mdi } from "vuetify/iconsets/mdi-svg";
import { COUNTRIES, DIGESTS, hold, isoDate, kind, LABELS, ROOMS, root, searchCities } from "../page.js";

const CONTROLS = {
  select: { start: "Denmark", template: `<v-select v-model="value" label="Country" :items="COUNTRIES" />` },
  long: { start: "Room 1", template: `<v-select v-model="value" label="Room" :items="ROOMS" />` },
  search: {
    start: null,
    template: `<v-autocomplete v-model="value" label="City" :items="cities" :loading="loading" @update:search="search" />`,
  },
  multiple: { start: ["Billing"], template: `<v-select v-model="value" label="Labels" :items="LABELS" multiple />` },
  radio: {
    start: "Daily",
    template: `<v-radio-group v-model="value" label="Digest">
      <v-radio v-for="item in DIGESTS" :key="item" :label="item" :value="item" />
    </v-radio-group>`,
  },
  switch: { start: false, template: `<v-switch v-model="value" label="Reminders" />` },
  date: { start: new Date(2031, 0, 5), format: isoDate, template: `<v-date-input v-model="value" label="Due" />` },
  range: {
    start: [new Date(2031, 0, 5), new Date(2031, 0, 9)],
    format: (dates) => [dates?.[0], dates?.at(-1)].map(isoDate),
    template: `<v-date-input v-model="value" label="Stay" multiple="range" />`,
  },
  time: { start: "09:00", template: `<v-time-input v-model="value" label="Start" />` },
  slider: { start: 20, template: `<v-slider v-model="value" label="Volume" :step="1" />` },
  stepper: { start: 1, template: `<v-number-input v-model="value" label="Quantity" />` },
  code: { start: "", template: `<v-label>Code</v-label><v-otp-input v-model="value" />` },
};

const { start, format = (value) => value ?? "", template } = CONTROLS[kind];

createApp({
  template,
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
    return { value, cities, loading, search, COUNTRIES, DIGESTS, LABELS, ROOMS };
  },
})
  .use(createVuetify({ components, icons: { defaultSet: "mdi", aliases, sets: { mdi } } }))
  .mount(root);
