// The two ways into a session: the command line, and MCP through the official client.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { environment, type Launch, PROGRAM, surefoot } from "./program.ts";
import type { Answer, SessionClient } from "./shopper.ts";

/** A step timeout that is long enough on a heavily loaded machine. */
export const TIMEOUT = ["--timeout", "60"];

export function commandLine(session: string, launch: Launch) {
  const call = async (...args: string[]) => {
    const timeout = args.includes("--timeout") ? [] : TIMEOUT;
    const { status, stdout, stderr } = await surefoot([...args, "--session", session, ...timeout], launch);
    return { status, ok: status === 0, text: stdout + stderr, json: () => JSON.parse(stdout) };
  };
  return { call, observe: () => call("observe"), act: (step: string) => call("act", step) } satisfies SessionClient & {
    call: unknown;
  };
}

export async function mcp(args: string[], { cwd, env }: Launch) {
  const client = new Client({ name: "test", version: "1" });
  const server = { command: PROGRAM, args: ["mcp", ...args, ...TIMEOUT], env: environment(env), cwd };
  await client.connect(new StdioClientTransport(server));
  const call = async (name: string, given: Record<string, unknown> = {}): Promise<Answer & { images: string[] }> => {
    const result = await client.callTool({ name, arguments: given }, undefined, { timeout: 300_000 });
    const content = result.content as { text?: string; mimeType?: string }[];
    const images = content.flatMap((part) => part.mimeType ?? []);
    return { ok: !result.isError, text: content.map((part) => part.text ?? "").join(""), images };
  };
  return { client, call, observe: () => call("observe"), act: (step: string) => call("act", { step }) };
}
