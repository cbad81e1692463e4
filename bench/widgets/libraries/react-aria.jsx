/*! kinds: select long search multiple radio switch date range time slider stepper */
import { parseDate, Time } from "@internationalized/date";
import { useEffect, useState } from "react";
import {
  Button,
  Calendar,
  CalendarCell,
  CalendarGrid,
  ComboBox,
  DateInput,
  DatePicker,
  DateRangePicker,
  DateSegment,
  Dialog,
  Group,
  Heading,
  Input,
  Label,
  ListBox,
  ListBoxItem,
  ListLayout,
  NumberField,
  Popover,
  Radio,
  RadioGroup,
  RangeCalendar,
  Select,
  SelectValue,
  Slider,
  SliderOutput,
  SliderThumb,
  SliderTrack,
  Switch,
  TimeField,
  useAsyncList,
  Virtualizer,
} from "react-aria-components";
import { createRoot } from "react-dom/client";
import { COUNTRIES, DIGESTS, hold, kind, LABELS, ROOMS, root, searchCities } from "../page.js";

const CSS = `
.react-aria-Label { display: block; margin-bottom: 4px }
.react-aria-Group { display: flex; width: fit-content; align-items: center; gap: 4px }
.react-aria-Button, .react-aria-Input { padding: 6px 10px }
.react-aria-Select .react-aria-Button { display: flex; justify-content: space-between; width: 220px }
.react-aria-Popover { min-width: var(--trigger-width); overflow: auto; background: white; border: 1px solid #888 }
.react-aria-ListBox { display: block; max-height: min(300px, 60vh); overflow: auto }
.react-aria-ListBoxItem { box-sizing: border-box; height: 32px; padding: 6px 10px }
.react-aria-ListBoxItem[data-focused], .react-aria-DateSegment[data-focused] { background: #dde }
.react-aria-ListBoxItem[data-selected] { font-weight: bold }
.react-aria-DateInput { width: fit-content; padding: 6px 10px; border: 1px solid #888 }
.react-aria-Dialog { padding: 12px }
.react-aria-Dialog header { display: flex; align-items: center; justify-content: space-between }
.react-aria-Heading { margin: 0; font-size: 1em }
.react-aria-CalendarCell { width: 32px; line-height: 32px; text-align: center; cursor: default }
.react-aria-CalendarCell[data-outside-month] { display: none }
.react-aria-CalendarCell[data-selected] { background: #46c; color: white }
.react-aria-Radio, .react-aria-Switch { position: relative; display: flex; align-items: center; gap: 8px; width: fit-content; padding: 4px 0 }
.react-aria-Radio::before { content: ""; box-sizing: border-box; width: 18px; height: 18px; border: 2px solid #888; border-radius: 50% }
.react-aria-Radio[data-selected]::before { border: 6px solid #46c }
.indicator { width: 36px; padding: 2px; border-radius: 10px; background: #888 }
.indicator::before { content: ""; display: block; width: 16px; height: 16px; border-radius: 50%; background: white }
[data-selected] > .indicator { background: #46c }
[data-selected] > .indicator::before { margin-left: auto }
.react-aria-SliderTrack { height: 28px; background: linear-gradient(#888, #888) center / 100% 3px no-repeat }
.react-aria-SliderThumb { top: 50%; width: 20px; height: 20px; border-radius: 50%; background: #46c }
`;

function useHeld(start, read = (value) => value) {
  const [value, onChange] = useState(start);
  useEffect(() => hold(read(value) ?? ""), [value, read]);
  return { value, onChange };
}

const options = (list) => (
  <ListBox items={list.map((id) => ({ id }))}>{({ id }) => <ListBoxItem>{id}</ListBoxItem>}</ListBox>
);
const segments = (slot) => <DateInput slot={slot}>{(segment) => <DateSegment segment={segment} />}</DateInput>;
const calendar = (Kind) => (
  <Popover>
    <Dialog>
      <Kind>
        <header>
          <Button slot="previous">◀</Button>
          <Heading />
          <Button slot="next">▶</Button>
        </header>
        <CalendarGrid>{(date) => <CalendarCell date={date} />}</CalendarGrid>
      </Kind>
    </Dialog>
  </Popover>
);

function Picker({ label, start, children, ...props }) {
  return (
    <Select {...useHeld(start)} {...props}>
      <Label>{label}</Label>
      <Button>
        <SelectValue />
        <span aria-hidden="true">▼</span>
      </Button>
      <Popover>{children}</Popover>
    </Select>
  );
}

function City() {
  const list = useAsyncList({
    load: async ({ filterText }) => ({ items: (await searchCities(filterText)).map((id) => ({ id })) }),
  });
  return (
    <ComboBox
      {...useHeld(null)}
      items={list.items}
      inputValue={list.filterText}
      onInputChange={list.setFilterText}
      allowsEmptyCollection
    >
      <Label>City</Label>
      <Input />
      <Button>▼</Button>
      <Popover>
        <ListBox renderEmptyState={() => "No results"}>{({ id }) => <ListBoxItem>{id}</ListBoxItem>}</ListBox>
      </Popover>
    </ComboBox>
  );
}

function Digest() {
  return (
    <RadioGroup {...useHeld("Daily")}>
      <Label>Digest</Label>
      {DIGESTS.map((digest) => (
        <Radio key={digest} value={digest}>
          {digest}
        </Radio>
      ))}
    </RadioGroup>
  );
}

function Reminders() {
  const { value, onChange } = useHeld(false);
  return (
    <Switch isSelected={value} onChange={onChange}>
      <div className="indicator" />
      Reminders
    </Switch>
  );
}

function Due() {
  return (
    <DatePicker {...useHeld(parseDate("2031-01-05"))}>
      <Label>Due</Label>
      <Group>
        {segments()}
        <Button>▼</Button>
      </Group>
      {calendar(Calendar)}
    </DatePicker>
  );
}

function Stay() {
  const start = { start: parseDate("2031-01-05"), end: parseDate("2031-01-09") };
  return (
    <DateRangePicker {...useHeld(start, (range) => range && [String(range.start), String(range.end)])}>
      <Label>Stay</Label>
      <Group>
        {segments("start")}
        <span aria-hidden="true">–</span>
        {segments("end")}
        <Button>▼</Button>
      </Group>
      {calendar(RangeCalendar)}
    </DateRangePicker>
  );
}

function Start() {
  return (
    <TimeField {...useHeld(new Time(9, 0), (time) => time?.toString().slice(0, 5))}>
      <Label>Start</Label>
      {segments()}
    </TimeField>
  );
}

function Volume() {
  return (
    <Slider {...useHeld(20)}>
      <Label>Volume</Label>
      <SliderOutput />
      <SliderTrack>
        <SliderThumb />
      </SliderTrack>
    </Slider>
  );
}

function Quantity() {
  return (
    <NumberField {...useHeld(1)}>
      <Label>Quantity</Label>
      <Group>
        <Button slot="decrement">-</Button>
        <Input />
        <Button slot="increment">+</Button>
      </Group>
    </NumberField>
  );
}

const control = {
  select: (
    <Picker label="Country" start="Denmark">
      {options(COUNTRIES)}
    </Picker>
  ),
  long: (
    <Picker label="Room" start="Room 1">
      <Virtualizer layout={ListLayout} layoutOptions={{ rowSize: 32 }}>
        {options(ROOMS)}
      </Virtualizer>
    </Picker>
  ),
  search: <City />,
  multiple: (
    <Picker label="Labels" start={["Billing"]} selectionMode="multiple">
      {options(LABELS)}
    </Picker>
  ),
  radio: <Digest />,
  switch: <Reminders />,
  date: <Due />,
  range: <Stay />,
  time: <Start />,
  slider: <Volume />,
  stepper: <Quantity />,
}[kind];

createRoot(root).render(
  <>
    <style>{CSS}</style>
    {control}
  </>,
);
