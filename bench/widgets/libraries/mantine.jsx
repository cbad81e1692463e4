/*! kinds: select long search multiple tree radio switch date range time slider stepper code */
import "@mantine/core/styles.css";
import "@mantine/dates/styles.css";
import {
  Group,
  Input,
  MantineProvider,
  MultiSelect,
  NumberInput,
  PinInput,
  Radio,
  Select,
  Slider,
  Switch,
  Text,
  TreeSelect,
} from "@mantine/core";
import { DatePickerInput, TimePicker } from "@mantine/dates";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { COUNTRIES, DIGESTS, hold, kind, LABELS, OFFICES, ROOMS, root, searchCities } from "../page.js";

function City(props) {
  const [text, setText] = useState("");
  const [cities, setCities] = useState([]);
  useEffect(() => {
    let current = true;
    searchCities(text).then((found) => current && setCities(found));
    return () => {
      current = false;
    };
  }, [text]);
  return <Select label="City" searchable data={cities} searchValue={text} onSearchChange={setText} {...props} />;
}

const CONTROLS = {
  select: { start: "Denmark", Control: (props) => <Select label="Country" data={COUNTRIES} {...props} /> },
  long: { start: "Room 1", Control: (props) => <Select label="Room" data={ROOMS} {...props} /> },
  search: { start: null, Control: City },
  multiple: { start: ["Billing"], Control: (props) => <MultiSelect label="Labels" data={LABELS} {...props} /> },
  tree: { start: null, Control: (props) => <TreeSelect label="Office" data={OFFICES} {...props} /> },
  radio: {
    start: "Daily",
    Control: (props) => (
      <Radio.Group name="digest" label="Digest" {...props}>
        <Group mt="xs">
          {DIGESTS.map((digest) => (
            <Radio key={digest} value={digest} label={digest} />
          ))}
        </Group>
      </Radio.Group>
    ),
  },
  switch: {
    start: false,
    Control: ({ value, onChange }) => (
      <Switch label="Reminders" checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />
    ),
  },
  date: { start: "2031-01-05", Control: (props) => <DatePickerInput label="Due" {...props} /> },
  range: {
    start: ["2031-01-05", "2031-01-09"],
    Control: (props) => <DatePickerInput type="range" label="Stay" {...props} />,
  },
  time: {
    start: "09:00",
    format: (time) => time.slice(0, 5),
    Control: (props) => <TimePicker label="Start" {...props} />,
  },
  slider: {
    start: 20,
    Control: (props) => (
      <>
        <Text size="sm">Volume</Text>
        <Slider {...props} />
      </>
    ),
  },
  stepper: { start: 1, Control: (props) => <NumberInput label="Quantity" {...props} /> },
  code: {
    start: "",
    Control: (props) => (
      <Input.Wrapper label="Code">
        <PinInput length={6} {...props} />
      </Input.Wrapper>
    ),
  },
};

const { start, format = (value) => value ?? "", Control } = CONTROLS[kind];

function App() {
  const [value, setValue] = useState(start);
  useEffect(() => hold(format(value)), [value]);
  return (
    <MantineProvider>
      <Control value={value} onChange={setValue} />
    </MantineProvider>
  );
}

createRoot(root).render(<App />);
