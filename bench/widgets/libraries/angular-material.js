/*! kinds: select long search multiple radio switch date range time slider stepper */
import "@angular/compiler";
import "../node_modules/@angular/material/prebuilt-themes/azure-blue.css";
import { Component, provideZonelessChangeDetection } from "@angular/core";
import { toSignal } from "@angular/core/rxjs-interop";
import { FormControl, FormGroup, ReactiveFormsModule } from "@angular/forms";
import { MatAutocompleteModule } from "@angular/material/autocomplete";
import { provideNativeDateAdapter } from "@angular/material/core";
import { MatDatepickerModule } from "@angular/material/datepicker";
import { MatInputModule } from "@angular/material/input";
import { MatRadioModule } from "@angular/material/radio";
import { MatSelectModule } from "@angular/material/select";
import { MatSlideToggleModule } from "@angular/material/slide-toggle";
import { MatSliderModule } from "@angular/material/slider";
import { MatTimepickerModule } from "@angular/material/timepicker";
import { bootstrapApplication } from "@angular/platform-browser";
import { switchMap } from "rxjs";
import { COUNTRIES, DIGESTS, hold, isoDate, isoTime, kind, LABELS, ROOMS, root, searchCities } from "../page.js";

const field = (label, inner) => `<mat-form-field><mat-label>${label}</mat-label>${inner}</mat-form-field>`;
const each = (list, tag) => `@for (item of ${list}; track item) { <${tag} [value]="item">{{ item }}</${tag}> }`;
const select = (label, more = "") =>
  field(label, `<mat-select [formControl]="control" ${more}>${each("options", "mat-option")}</mat-select>`);

const {
  template,
  start,
  options,
  read = (value) => value,
} = {
  select: { start: "Denmark", options: COUNTRIES, template: select("Country") },
  long: { start: "Room 1", options: ROOMS, template: select("Room") },
  search: {
    start: "",
    template: field(
      "City",
      `<input #input matInput [formControl]="control" [matAutocomplete]="auto" (input)="query.setValue(input.value)">
      <mat-autocomplete #auto="matAutocomplete" requireSelection>${each("cities()", "mat-option")}</mat-autocomplete>`,
    ),
  },
  multiple: { start: ["Billing"], options: LABELS, template: select("Labels", "multiple") },
  radio: {
    start: "Daily",
    options: DIGESTS,
    template: `<label id="digest-label">Digest</label>
      <mat-radio-group aria-labelledby="digest-label" [formControl]="control">${each("options", "mat-radio-button")}</mat-radio-group>`,
  },
  switch: { start: false, template: `<mat-slide-toggle [formControl]="control">Reminders</mat-slide-toggle>` },
  date: {
    start: new Date(2031, 0, 5),
    read: isoDate,
    template: field(
      "Due",
      `<input matInput [matDatepicker]="picker" [formControl]="control">
      <mat-hint>MM/DD/YYYY</mat-hint>
      <mat-datepicker-toggle matIconSuffix [for]="picker" /><mat-datepicker #picker />`,
    ),
  },
  range: {
    read: ({ from, to }) => [isoDate(from), isoDate(to)],
    template: field(
      "Stay",
      `<mat-date-range-input [formGroup]="control" [rangePicker]="picker">
        <input matStartDate formControlName="from" placeholder="Start date">
        <input matEndDate formControlName="to" placeholder="End date">
      </mat-date-range-input>
      <mat-hint>MM/DD/YYYY – MM/DD/YYYY</mat-hint>
      <mat-datepicker-toggle matIconSuffix [for]="picker" /><mat-date-range-picker #picker />`,
    ),
  },
  time: {
    start: new Date(2031, 0, 5, 9, 0),
    read: isoTime,
    template: field(
      "Start",
      `<input matInput [matTimepicker]="picker" [formControl]="control">
      <mat-timepicker-toggle matIconSuffix [for]="picker" /><mat-timepicker #picker />`,
    ),
  },
  slider: {
    start: 20,
    template: `<label for="volume">Volume</label>
      <mat-slider min="0" max="100"><input id="volume" matSliderThumb [formControl]="control"></mat-slider>`,
  },
  stepper: { start: 1, template: field("Quantity", `<input matInput type="number" [formControl]="control">`) },
}[kind];

class App {
  options = options;
  control =
    kind === "range"
      ? new FormGroup({ from: new FormControl(new Date(2031, 0, 5)), to: new FormControl(new Date(2031, 0, 9)) })
      : new FormControl(start);
  query = new FormControl("");
  cities = toSignal(this.query.valueChanges.pipe(switchMap((text) => searchCities(text))), { initialValue: [] });

  constructor() {
    hold(read(this.control.value));
    this.control.valueChanges.subscribe((value) => hold(read(value)));
  }
}

const imports = [
  ReactiveFormsModule,
  MatAutocompleteModule,
  MatDatepickerModule,
  MatInputModule,
  MatRadioModule,
  MatSelectModule,
  MatSlideToggleModule,
  MatSliderModule,
  MatTimepickerModule,
];
Component({ selector: "app-root", imports, template })(App);

root.append(document.createElement("app-root"));
bootstrapApplication(App, { providers: [provideZonelessChangeDetection(), provideNativeDateAdapter()] });
