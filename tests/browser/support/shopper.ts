// Buys a lantern from the demo shop as an outside AI would: by hints, from what `observe` and `act` print alone.

import assert from "node:assert/strict";

export interface Answer {
  ok: boolean;
  text: string;
}

export interface SessionClient {
  observe(): Promise<Answer>;
  act(step: string): Promise<Answer>;
}

const STEPS = [
  'click <button "Accept cookies">',
  'type "admin" into <textbox "Username">',
  'type "1234" into <textbox "Password">',
  'click <button "Log in">',
  'type "lantern" into <searchbox "Search products">',
  "press Enter",
  'click <button "Add to cart">',
  'click <button "Checkout">',
  'type "Test Customer" into <textbox "Full name">',
  'type "1 Example Street" into <textbox "Street address">',
  'type "Oslo" into <textbox "City">',
  'select "Norway" in <combobox "Country">',
  'click <button "Continue to payment">',
  'type "4242 4242 4242 4242" into <textbox "Card number">',
  'type "12/34" into <textbox "Expiry date">',
  'type "987" into <textbox "Security code">',
  'click <button "Continue to review">',
  'check <checkbox "I accept the terms">',
  'click <button "Place order">',
];

/** The latest hint, such as `[AB]`, that the text lists for this role and name. */
export function hintOf(text: string, element: string): string | undefined {
  const lines = [...text.matchAll(/^(\[[A-Z]+\]) (.*)$/gm)];
  return lines.findLast((line) => line[2]?.startsWith(element))?.[1];
}

export async function buyLantern({ observe, act }: SessionClient): Promise<void> {
  let transcript = (await observe()).text;
  const perform = async (step: string): Promise<void> => {
    const { ok, text } = await act(step);
    transcript += `\n> ${step}\n${text}`;
    assert.ok(ok, transcript);
  };
  for (const step of STEPS) {
    const element = /<(.*)>/.exec(step)?.[1];
    if (element && !hintOf(transcript, element)) await perform("scroll down");
    const hint = element ? hintOf(transcript, element) : "";
    assert.ok(hint !== undefined, `${element} was never listed:\n${transcript}`);
    await perform(step.replace(/<.*>/, hint));
  }
  assert.match(transcript, /Thank you for your order/);
}
