/** Drives a front with the TypeScript MCP SDK: `node typescript_client.mjs COMMAND URL`. Prints what it saw. */

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const [command, url] = process.argv.slice(2);
const client = new Client({ name: "typescript", version: "1" });
await client.connect(new StdioClientTransport({ command }));

const call = (name, args = {}) => client.callTool({ name, arguments: args });
const { tools } = await client.listTools();
await call("tabs_create", { url });
const page = (await call("read_page")).content[0].text;
const ref = (name) => page.match(new RegExp(`\\[(ref_\\d+)\\] \\w+ "${name}"`))[1];
await call("type", { ref: ref("Town"), text: "雹の町" });
const screenshot = (await call("screenshot")).content.find((part) => part.type === "image");
await call("click", { ref: ref("Send report") });
const mistake = await call("click", { ref: ref("Send report") });
await client.close();

console.log(JSON.stringify({ tools: tools.map((tool) => tool.name), image: screenshot.mimeType, mistake }));
