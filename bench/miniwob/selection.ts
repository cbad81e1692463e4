// Which tasks and seeds to run, from the command line.

import { allTasks } from "./site.ts";

export interface Selection {
  tasks: string[];
  seeds: number[];
  /** The other arguments, which are the program's. */
  flags: string[];
}

export function choose(usage: string, defaultSeeds: string): Selection {
  const flags = process.argv.slice(2).flatMap((flag) => /^(--tasks|--seeds)=(.*)/.exec(flag)?.slice(1) ?? flag);
  if (flags.includes("--help")) leave(usage, 0);
  const take = (name: string, otherwise: string): string[] => {
    const value = flags.includes(name) ? flags.splice(flags.indexOf(name), 2)[1] : otherwise;
    return value ? value.split(",") : leave(`${name} needs a value.\n${usage}`);
  };
  const seeds = take("--seeds", defaultSeeds).map((seed) =>
    /^\d+$/.test(seed) ? Number(seed) : leave(`"${seed}" is no seed. Give whole numbers, as in --seeds 1,2,3`),
  );
  const all = allTasks();
  const tasks = take("--tasks", "*").flatMap((name) => {
    const found = all.filter((task) => (name.endsWith("*") ? task.startsWith(name.slice(0, -1)) : task === name));
    return found.length > 0 ? found : leave(`There is no task "${name}". The tasks are: ${all.join(", ")}`);
  });
  return { tasks: [...new Set(tasks)], seeds, flags };
}

export function leave(message: string, status = 2): never {
  console[status === 0 ? "log" : "error"](message);
  process.exit(status);
}
