// What a pass has measured.

import type { CaseName } from "./cases.ts";
import type { Comparison } from "./journeys/compare.ts";
import type { Sample } from "./sample.ts";

export interface Series {
  tool: string;
  case: CaseName;
  samples: Sample[];
  /** Why a run failed. It ends the series, which then yields no figure. */
  error?: string;
}

/** NaN if there is nothing to take it of. */
export function median(figures: number[]): number {
  const sorted = figures.filter(Number.isFinite).sort((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? Number.NaN) + (sorted[sorted.length >> 1] ?? Number.NaN)) / 2;
}

export class Results {
  readonly comparisons: Comparison[] = [];
  readonly series: Series[] = [];
  /** The peak resident bytes of each of surefoot's processes. */
  resident: number[] = [];

  find(tool: string, name: CaseName): Series | undefined {
    return this.series.find((series) => series.tool === tool && series.case === name);
  }

  samples(tool: string, name: CaseName): Sample[] {
    const series = this.find(tool, name);
    return series && !series.error ? series.samples : [];
  }

  median(tool: string, name: CaseName, figure = (sample: Sample): number | undefined => sample.ms): number {
    return median(this.samples(tool, name).map((sample) => figure(sample) ?? Number.NaN));
  }
}
