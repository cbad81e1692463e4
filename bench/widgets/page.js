// What every library's page shares: the data, and a Save button that reports the value that the application holds.

/** The kind of control that this page is to show. kinds.ts lists them. */
export const kind = location.hash.slice(1);
export const root = document.getElementById("root");

export const COUNTRIES = ["Denmark", "Finland", "Iceland", "Norway", "Sweden"];
export const ROOMS = Array.from({ length: 300 }, (_, at) => `Room ${at + 1}`);
export const LABELS = ["Billing", "Design", "Urgent", "Waiting"];
export const DIGESTS = ["Daily", "Weekly", "Monthly"];

const node = (label, ...children) => ({ label, value: label, ...(children.length > 0 && { children }) });
export const OFFICES = [
  node("Asia", node("Japan", node("Osaka"), node("Tokyo"))),
  node("Europe", node("Denmark", node("Aarhus")), node("Norway", node("Bergen"), node("Tromsø"))),
];

/** The cities that begin with the text, after a delay as from a server. There are none for no text. */
export async function searchCities(text) {
  await fetch("/api?ms=400");
  const cities = ["Osaka", "Oslo", "Oslofjord", "Ostend", "Paris"];
  return cities.filter((city) => text && city.toLowerCase().startsWith(text.toLowerCase()));
}

const two = (number) => String(number).padStart(2, "0");
export const isoDate = (date) => date && `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;
export const isoTime = (date) => date && `${two(date.getHours())}:${two(date.getMinutes())}`;

let held;

/** Call this with the application's value, at the start and at each change. A list may be in any order. */
export function hold(value) {
  held = Array.isArray(value) ? value.toSorted().join(",") : String(value);
}

document.getElementById("save").addEventListener("click", () => window.did(`save ${held}`));
