// A client for the tools that are MCP servers.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

export async function connect(command: string, args: string[]): Promise<Client> {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, env: process.env as Record<string, string> }));
  return client;
}

export async function call(client: Client, name: string, input: Record<string, unknown> = {}): Promise<string> {
  const { content, isError } = await client.callTool({ name, arguments: input }, undefined, { timeout: 600_000 });
  const text = (content as { text?: string }[])[0]?.text ?? "";
  if (isError) throw new Error(text);
  return text;
}
