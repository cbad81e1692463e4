// `declarativeNetRequest` rules that block writes. They catch what bypasses the hooks, and outlive a worker that dies.

import type { WriteRules } from "../generated/types.ts";
import { MAX_URL } from "../page/hooks/watching/protocol.ts";
import { ignore } from "./waiting.ts";

type Rule = chrome.declarativeNetRequest.Rule;

/** Lower ids are those of the allow-list, of requests to a model, and of stubs. */
const SECOND_TAB_BLOCK = 99;
const FIRST_BLOCK = 100;
const FIRST_PASS = 1000;
const METHODS = ["post", "put", "patch", "delete"] as const;
const TYPES = ["main_frame", "sub_frame", "xmlhttprequest", "ping", "other"] as const;
/** The extension's own requests, and those of service workers, belong to no tab. */
export const NO_TAB = -1;
/** How long an exception lasts, which is enough for a released write to be sent. */
const PASS_MS = 2000;

/** Shared, because a run and its second tab both add exceptions. */
let lastPass = FIRST_PASS;

export function removeWriteRules(): Promise<void> {
  return replaceRules(SECOND_TAB_BLOCK, Number.POSITIVE_INFINITY, []);
}

export async function replaceRules(from: number, below: number, addRules: Rule[]): Promise<void> {
  const ids = (await chrome.declarativeNetRequest.getSessionRules()).map(({ id }) => id);
  const removeRuleIds = ids.filter((id) => id >= from && id < below);
  if (removeRuleIds.length + addRules.length > 0)
    await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules });
}

export class BrowserRules {
  #rules: WriteRules = { hold: false, keepAnswers: false, blockAll: false, blockDeletes: false, blockedParts: [] };
  /** The number of active exceptions for each method and address. */
  readonly #passes = new Map<string, number>();

  /** With `secondTab`, the rules are for that tab alone, and only `blockAll` is used. */
  constructor(private readonly secondTab: number | undefined) {}

  /** Applies to all tabs except the user's, because a tab that is not open yet has no id to list. */
  async set(rules: WriteRules, foreign: Iterable<number>): Promise<void> {
    this.#rules = rules;
    const { secondTab } = this;
    const tabs = secondTab === undefined ? { excludedTabIds: [...foreign, NO_TAB] } : { tabIds: [secondTab] };
    const blocks = [
      ...(rules.blockAll ? [conditionOf("|http", METHODS)] : []),
      ...(rules.blockDeletes ? [conditionOf("|http", ["delete"])] : []),
      ...rules.blockedParts.map((part) => conditionOf(part, METHODS)),
    ].map((condition) => ({ priority: 1, action: { type: "block" as const }, condition: { ...condition, ...tabs } }));
    const [first, below] = secondTab === undefined ? [FIRST_BLOCK, FIRST_PASS] : [SECOND_TAB_BLOCK, FIRST_BLOCK];
    await replaceRules(
      first,
      below,
      blocks.map((rule, index) => ({ ...rule, id: first + index })),
    );
  }

  remove(): Promise<void> {
    return this.secondTab === undefined ? removeWriteRules() : replaceRules(SECOND_TAB_BLOCK, FIRST_BLOCK, []);
  }

  /** Whether the browser stops such a request now. */
  stops(method: string, url: string): boolean {
    const { blockAll, blockDeletes, blockedParts } = this.#rules;
    const isNamed = blockedParts.some((part) => url.toLowerCase().includes(part.toLowerCase()));
    const isWrite = METHODS.some((write) => write === method.toLowerCase());
    return (
      isWrite && (blockAll || isNamed || (blockDeletes && method === "DELETE")) && !this.#passes.has(keyOf(method, url))
    );
  }

  /** Adds a short-lived exception for one write. */
  async pass(method: string, url: string): Promise<void> {
    const verb = METHODS.find((write) => write === method.toLowerCase());
    const key = keyOf(method, url);
    if (!verb || !(this.stops(method, url) || this.#passes.has(key))) return;
    const id = ++lastPass;
    // Match the whole address, unless it is too long or has characters that are special in a filter.
    const address = /[*^|]/.test(url) || url.length >= MAX_URL ? url.split(/[?*^|]/)[0] : `${url}|`;
    // Lower priority than the allow-list's rule, which it must not override.
    const rule = { id, priority: 2, action: { type: "allow" as const }, condition: conditionOf(`|${address}`, [verb]) };
    await chrome.declarativeNetRequest.updateSessionRules({ addRules: [rule] });
    this.#passes.set(key, (this.#passes.get(key) ?? 0) + 1);
    setTimeout(async () => {
      await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds: [id] }).catch(ignore);
      const left = (this.#passes.get(key) ?? 1) - 1;
      if (left > 0) this.#passes.set(key, left);
      else this.#passes.delete(key);
    }, PASS_MS);
  }
}

function keyOf(method: string, url: string): string {
  return `${method} ${url.slice(0, MAX_URL)}`;
}

function conditionOf(urlFilter: string, methods: readonly (typeof METHODS)[number][]): Rule["condition"] {
  return { urlFilter, requestMethods: [...methods], resourceTypes: [...TYPES] };
}
