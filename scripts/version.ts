// Cargo.toml has the one version number.

import { readFile } from "node:fs/promises";

export const version = /^version = "(.+)"/m.exec(await readFile("Cargo.toml", "utf8"))?.[1] ?? "";
