// A run's stubs. The page's hooks answer them, and browser rules block whatever the hooks cannot, such as an image.

import type { Stub } from "../generated/types.ts";
import { asInAddress } from "../page/hooks/stubs/list.ts";
import { flagFromStart } from "./injection.ts";
import type { TabOwnership } from "./ownership.ts";
import { NO_TAB, replaceRules } from "./write-rules.ts";

const FIRST_RULE = 10;
const MAX_RULES = 80;

export function removeStubRules(): Promise<void> {
  return replaceRules(FIRST_RULE, FIRST_RULE + MAX_RULES, []);
}

export class RunStubs {
  list: Stub[] = [];

  constructor(private readonly owned: TabOwnership) {}

  async set(list: Stub[]): Promise<void> {
    if (conditionsOf(list).length > MAX_RULES)
      throw new Error(`a flow may stub ${MAX_RULES} different requests at most`);
    const hadAny = this.list.length > 0;
    this.list = list;
    await Promise.all([
      list.length > 0 ? this.refresh() : hadAny && removeStubRules(),
      flagFromStart("stubbing", this, list.length > 0),
    ]);
  }

  /** Call this when the ownership of tabs has changed. */
  async refresh(): Promise<void> {
    if (this.list.length === 0) return;
    const excludedTabIds = [...this.owned.foreign, NO_TAB].filter((tab) => !this.owned.second.has(tab));
    const rules = conditionsOf(this.list).map((condition, index) => ({
      id: FIRST_RULE + index,
      // Above the exception for a released write.
      priority: 3,
      action: { type: "block" as const },
      // Without this list a rule leaves out navigations.
      condition: { ...condition, excludedTabIds, excludedResourceTypes: ["csp_report" as const] },
    }));
    await replaceRules(FIRST_RULE, FIRST_RULE + MAX_RULES, rules);
  }
}

function conditionsOf(list: Stub[]): chrome.declarativeNetRequest.RuleCondition[] {
  const distinct = new Map(list.map(({ requests }) => [`${requests.method} ${requests.part}`, requests]));
  return [...distinct.values()].map(({ method, part }) => ({
    urlFilter: `|http*${asInAddress(part).replace(/^http/i, "").replace(/[*^|]/g, "*")}`,
    ...(method && { requestMethods: [method.toLowerCase() as "get"] }),
  }));
}
