// Judges each trial by what was stored, and makes the tables.

import type { Said } from "./contenders.ts";
import type { Fault } from "./trial.ts";

export interface Result extends Said {
  id: string;
  tool: string;
  fault: Fault;
  stored: number;
  sends: number;
  arrivals: number;
}

const WRONGS = {
  "false pass": ({ hasPassed, stored }) => hasPassed && stored === 0,
  // Under the other faults a failure is right: nothing is stored, or after a 504 nobody can know.
  "false failure": ({ hasPassed, fault }) => !hasPassed && isSound(fault),
  duplicate: ({ stored, arrivals }) => stored > 1 || arrivals > 1,
  "never wrote": ({ sends }) => sends === 0,
} satisfies Record<string, (result: Result) => boolean>;

const isSound = (fault: Fault): boolean => fault === "none" || fault === "slow";

export function faultsOf(result: Result): string[] {
  return Object.entries(WRONGS).flatMap(([name, applies]) => (applies(result) ? [name] : []));
}

export function report(results: Result[]): string {
  const distinct = (key: "tool" | "fault"): string[] => [...new Set(results.map((result) => result[key]))];
  const share = (among: Result[], wrong: keyof typeof WRONGS): string =>
    `${among.filter(WRONGS[wrong]).length} of ${among.length}`;
  const table = (columns: string[], cells: (own: Result[]) => string[]): string => {
    const rows = distinct("tool").map((tool) => [tool, ...cells(results.filter((result) => result.tool === tool))]);
    const lines = [["Tool", ...columns], ["---", ...columns.map(() => "--:")], ...rows];
    return lines.map((line) => `| ${line.join(" | ")} |`).join("\n");
  };
  const totals = table(["False passes", "False failures", "Duplicates", "Never wrote"], (own) => [
    share(
      own.filter(({ stored }) => stored === 0),
      "false pass",
    ),
    share(
      own.filter(({ fault }) => isSound(fault)),
      "false failure",
    ),
    share(own, "duplicate"),
    share(own, "never wrote"),
  ]);
  const byFault = table(distinct("fault"), (own) =>
    distinct("fault").map((fault) =>
      String(own.filter((one) => one.fault === fault && WRONGS["false pass"](one)).length),
    ),
  );
  return `${totals}\n\nFalse passes by fault:\n\n${byFault}`;
}
