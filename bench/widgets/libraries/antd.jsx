/*! kinds: select long search multiple tree radio switch date range time slider stepper code */
import { DatePicker, Form, Input, InputNumber, Radio, Select, Slider, Switch, TimePicker, TreeSelect } from "antd";
import dayjs from "dayjs";
import { useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import { COUNTRIES, DIGESTS, hold, kind, LABELS, OFFICES, ROOMS, root, searchCities } from "../page.js";

const options = (labels) => labels.map((label) => ({ label, value: label }));
const day = (date) => date?.format("YYYY-MM-DD");

function City(props) {
  const [cities, setCities] = useState([]);
  const latest = useRef("");
  async function onSearch(text) {
    latest.current = text;
    const found = await searchCities(text);
    if (latest.current === text) setCities(found);
  }
  return <Select {...props} showSearch={{ filterOption: false, onSearch }} options={options(cities)} />;
}

const CONTROLS = {
  select: { label: "Country", start: "Denmark", control: <Select options={options(COUNTRIES)} /> },
  long: { label: "Room", start: "Room 1", control: <Select options={options(ROOMS)} /> },
  search: { label: "City", control: <City /> },
  multiple: { label: "Labels", start: ["Billing"], control: <Select mode="multiple" options={options(LABELS)} /> },
  tree: { label: "Office", control: <TreeSelect treeData={OFFICES} /> },
  radio: { label: "Digest", start: "Daily", control: <Radio.Group options={DIGESTS} /> },
  switch: { label: "Reminders", start: false, control: <Switch /> },
  date: { label: "Due", start: dayjs("2031-01-05"), format: day, control: <DatePicker /> },
  range: {
    label: "Stay",
    start: [dayjs("2031-01-05"), dayjs("2031-01-09")],
    format: (dates) => dates?.map(day),
    control: <DatePicker.RangePicker />,
  },
  time: {
    label: "Start",
    start: dayjs("2031-01-05T09:00"),
    format: (time) => time?.format("HH:mm"),
    control: <TimePicker format="HH:mm" />,
  },
  slider: { label: "Volume", start: 20, control: <Slider /> },
  stepper: { label: "Quantity", start: 1, control: <InputNumber /> },
  code: { label: "Code", control: <Input.OTP length={6} /> },
};

const { label, start, format = (value) => value ?? "", control } = CONTROLS[kind];

hold(format(start));
createRoot(root).render(
  <Form
    name="preferences"
    layout="vertical"
    initialValues={{ field: start }}
    onValuesChange={({ field }) => hold(format(field))}
  >
    <Form.Item label={label} name="field">
      {control}
    </Form.Item>
  </Form>,
);
