import assert from "node:assert/strict";
import { test } from "node:test";
import { isSameSite } from "../../extension/tab/same-site.ts";

const CASES: [one: string, other: string, same: boolean][] = [
  ["https://api.example.com/a", "http://www.example.com:8080/", true],
  ["https://example.com./", "https://example.com/", true],
  ["https://example.com/", "https://example.org/", false],
  ["https://example.com/", "https://notexample.com/", false],
  ["https://api.shop.co.uk/", "https://shop.co.uk/", true],
  ["https://shop.co.uk/", "https://other.co.uk/", false],
  ["https://shop.ltd.uk/", "https://other.ltd.uk/", false],
  ["https://api.net.de/", "https://www.net.de/", true],
  ["https://api.herokuapp.com/", "https://app.herokuapp.com/", true],
  ["http://my_api.shop.test/", "http://shop.test/", true],
  ["http://localhost:3000/", "http://localhost:4000/", true],
  ["http://localhost/", "http://127.0.0.1/", false],
  ["http://127.0.0.1:1/", "http://127.0.0.1:2/", true],
  ["http://127.0.0.1/", "http://127.1.0.1/", false],
  ["http://[::1]:1/", "http://[::1]:2/", true],
  ["about:blank", "about:blank", false],
  ["", "", false],
];

for (const [one, other, same] of CASES) {
  test(`"${one}" and "${other}" are ${same ? "one site" : "not one site"}`, () => {
    assert.equal(isSameSite(one, other), same);
    assert.equal(isSameSite(other, one), same);
  });
}
