// What proving a flow has found: each step that writes, with a line for each fault.

import type { ProvedStep } from "../generated/types.ts";
import { Icon } from "./controls.tsx";

const FAULTS = { dead: "Dead control", rejected: "Rejected write", lost: "Lost write" };
const FATES = {
  caught: ["pass", "check", "caught"],
  missed: ["fail", "cross", "missed"],
  not_tried: ["inconclusive", "dash", "not tried"],
} as const;

export function Faults({ steps }: { steps: ProvedStep[] }) {
  return (
    <div class="card">
      {steps.map(({ sentence, faults }) => (
        <div>
          <p class="sentence">{sentence}</p>
          {faults.map(({ fault, fate, detail }) => (
            <p class={`verdict ${FATES[fate][0]}`}>
              <Icon name={FATES[fate][1]} />
              <span>
                {FAULTS[fault]}: {FATES[fate][2]} <span class="muted found">{detail}</span>
              </span>
            </p>
          ))}
        </div>
      ))}
    </div>
  );
}
