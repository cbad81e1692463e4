// The sales page, whose figures are only in a chart.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "./api";
import { drawChart } from "./chart";
import { Problem } from "./form";
import type { MonthlySales } from "./model";

function Chart({ sales }: { sales: MonthlySales[] }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const draw = () => canvas.current && drawChart(canvas.current, sales);
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    draw();
    addEventListener("resize", draw);
    scheme.addEventListener("change", draw);
    return () => {
      removeEventListener("resize", draw);
      scheme.removeEventListener("change", draw);
    };
  }, [sales]);
  // The label gives no figures: this page is for questions that only pixels can answer.
  return <canvas ref={canvas} class="chart" role="img" aria-label="Bar chart of orders by month" />;
}

export function Sales() {
  const [sales, setSales] = useState<MonthlySales[]>();
  const [error, setError] = useState<string>();
  useEffect(() => {
    api<MonthlySales[]>("sales").then(setSales, () => setError("The figures could not be loaded."));
  }, []);
  const busy = !sales && !error;
  return (
    <>
      <h1>Last year’s sales</h1>
      <section class="card stack" aria-busy={busy}>
        <h2>Orders by month</h2>
        {busy && <div class="skeleton chart" />}
        {sales && <Chart sales={sales} />}
        <Problem name="sales" error={error} />
      </section>
    </>
  );
}
