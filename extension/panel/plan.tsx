// The model's plan, folded to the part that it is working on.

import type { PlanItem } from "../generated/types.ts";
import { Icon } from "./controls.tsx";

export function Plan({ plan, isDone }: { plan: PlanItem[]; isDone: boolean }) {
  const done = plan.filter((item) => item.done || isDone);
  const current = plan.find((item) => !done.includes(item));
  return (
    <details class="plan">
      <summary>
        <strong>
          Plan, {done.length} of {plan.length} done
        </strong>{" "}
        <span class="muted">{current?.text}</span>
      </summary>
      <ol>
        {plan.map((item) => (
          <li key={item.text} class={done.includes(item) ? "muted" : ""} aria-current={item === current && "step"}>
            <Icon name={done.includes(item) ? "check" : item === current ? "play" : "dash"} />
            {item.text}
          </li>
        ))}
      </ol>
    </details>
  );
}
