// A list that its server stores. `/fetch`, `/reload`, `/xhr`, `/form`, `/socket` and `/bytes` each add to it in their own way.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { WebSocketServer } from "ws";

const SCRIPT = `<script>
const draw = ({ item }) => { list.append(Object.assign(document.createElement("li"), { textContent: item })); note.textContent = "Saved"; };
const ways = {
  "/fetch": (body) => fetch("/items", { method: "POST", body }).then((reply) => reply.ok && reply.json().then(draw)),
  "/reload": (body) => fetch("/late", { method: "POST", body }).then((reply) => reply.ok && location.replace("/reload?saved")),
  "/xhr"(body) {
    const request = Object.assign(new XMLHttpRequest(), { responseType: "json", onload: () => request.status === 200 && draw(request.response) });
    request.open("POST", "/items");
    request.send(body);
  },
  "/socket": (body) => socket.send(JSON.stringify({ id: (asked = Date.now()), item: body.get("item") })),
  "/bytes": (body) => socket.send(new TextEncoder().encode(JSON.stringify({ item: body.get("item") }))),
};
if (location.search) note.textContent = "Saved";
let asked;
const socket = /socket|bytes/.test(location.pathname) ? new WebSocket("ws://" + location.host) : {};
socket.onmessage = async ({ data }) => {
  const answer = JSON.parse(data.text ? await data.text() : data);
  if (answer.id === asked) draw(answer);
};
form.onsubmit = (event) => {
  if (!ways[location.pathname]) return;
  event.preventDefault();
  ways[location.pathname](new URLSearchParams(new FormData(form)));
};
</script>`;

export async function serveList() {
  const items: string[] = [];
  let note = "";
  let held: Promise<void> | undefined;
  const holdAnswers = (): (() => void) => {
    let release = (): void => {};
    held = new Promise((resolve) => (release = resolve));
    return release;
  };
  const server = createServer(async (request, response) => {
    if (request.method === "POST") {
      const item = new URLSearchParams(await text(request)).get("item") ?? "";
      const id = items.push(item);
      await held;
      if (request.url === "/late") {
        response.setHeader("content-type", "application/json").write(" ");
        return setTimeout(() => response.end("{}"), 300);
      }
      if (request.url === "/items")
        return response
          .setHeader("content-type", "application/json")
          .end(JSON.stringify({ id, item, token: "s3ssion" }));
      note = "Saved";
      return response.writeHead(303, { location: "/form" }).end();
    }
    response
      .setHeader("content-type", "text/html")
      .end(`<!doctype html><title>List</title><link rel="icon" href="data:,">
      <form id="form" method="post"><input name="item" aria-label="Item" autocomplete="off"><button>Add</button></form>
      <p id="note">${note}</p><p>${items.length} items</p><ul id="list">${items.map((item) => `<li>${item}`).join("")}</ul>${SCRIPT}`);
    note = "";
  });
  new WebSocketServer({ server }).on("connection", (socket) =>
    socket.on("message", (data, binary) => {
      items.push(JSON.parse(String(data)).item);
      socket.send(data, { binary });
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    items,
    holdAnswers,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
