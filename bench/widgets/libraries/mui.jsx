/*! kinds: select long search multiple radio switch date time slider */
import {
  Autocomplete,
  FormControl,
  FormControlLabel,
  FormLabel,
  InputLabel,
  MenuItem,
  Radio,
  RadioGroup,
  Select,
  Slider,
  Switch,
  TextField,
  Typography,
} from "@mui/material";
import { DatePicker, LocalizationProvider, TimePicker } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import dayjs from "dayjs";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import { COUNTRIES, DIGESTS, hold, kind, LABELS, ROOMS, root, searchCities } from "../page.js";

function Choice({ label, options, value, set, multiple }) {
  return (
    <FormControl fullWidth>
      <InputLabel id="choice-label">{label}</InputLabel>
      <Select
        labelId="choice-label"
        id="choice"
        label={label}
        multiple={multiple}
        value={value}
        onChange={(event) => set(event.target.value)}
      >
        {options.map((option) => (
          <MenuItem key={option} value={option}>
            {option}
          </MenuItem>
        ))}
      </Select>
    </FormControl>
  );
}

function City({ value, set }) {
  const [text, setText] = useState("");
  const [cities, setCities] = useState([]);
  useEffect(() => {
    let current = true;
    searchCities(text).then((found) => current && setCities(found));
    return () => {
      current = false;
    };
  }, [text]);
  return (
    <Autocomplete
      options={cities}
      filterOptions={(options) => options}
      value={value}
      onChange={(_, city) => set(city)}
      onInputChange={(_, typed) => setText(typed)}
      renderInput={(params) => <TextField {...params} label="City" />}
    />
  );
}

const CONTROLS = {
  select: { start: "Denmark", Control: (props) => <Choice label="Country" options={COUNTRIES} {...props} /> },
  long: { start: "Room 1", Control: (props) => <Choice label="Room" options={ROOMS} {...props} /> },
  search: { start: null, Control: City },
  multiple: { start: ["Billing"], Control: (props) => <Choice label="Labels" options={LABELS} multiple {...props} /> },
  radio: {
    start: "Daily",
    Control: ({ value, set }) => (
      <FormControl>
        <FormLabel id="digest-label">Digest</FormLabel>
        <RadioGroup
          aria-labelledby="digest-label"
          name="digest"
          value={value}
          onChange={(event) => set(event.target.value)}
        >
          {DIGESTS.map((digest) => (
            <FormControlLabel key={digest} value={digest} control={<Radio />} label={digest} />
          ))}
        </RadioGroup>
      </FormControl>
    ),
  },
  switch: {
    start: false,
    Control: ({ value, set }) => (
      <FormControlLabel
        label="Reminders"
        control={<Switch checked={value} onChange={(event) => set(event.target.checked)} />}
      />
    ),
  },
  date: {
    start: dayjs("2031-01-05"),
    format: (date) => date?.format("YYYY-MM-DD"),
    Control: ({ value, set }) => <DatePicker label="Due" value={value} onChange={set} />,
  },
  time: {
    start: dayjs("2031-01-05T09:00"),
    format: (time) => time?.format("HH:mm"),
    Control: ({ value, set }) => <TimePicker label="Start" value={value} onChange={set} />,
  },
  slider: {
    start: 20,
    Control: ({ value, set }) => (
      <>
        <Typography id="volume-label" gutterBottom>
          Volume
        </Typography>
        <Slider aria-labelledby="volume-label" value={value} onChange={(_, volume) => set(volume)} />
      </>
    ),
  },
};

const { start, format = (value) => value ?? "", Control } = CONTROLS[kind];

function App() {
  const [value, set] = useState(start);
  useEffect(() => hold(format(value)), [value]);
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <Control value={value} set={set} />
    </LocalizationProvider>
  );
}

createRoot(root).render(<App />);
