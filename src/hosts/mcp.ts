import { readFileSync, statSync } from "node:fs";
import { type Fields, fieldsOf } from "./payload.ts";

export function mcpName(server: string, tool: string): string {
  return `mcp__${server}__${tool}`;
}

/** Splits `<server><separator><tool>` after the longest of the known servers that fits. */
export function splitMcpName(name: string, separator: string, servers: string[]): string | undefined {
  const [server] = servers.filter((each) => name.startsWith(each + separator)).sort((a, b) => b.length - a.length);
  return server && mcpName(server, name.slice(server.length + separator.length));
}

/** The servers that these files set up, by name. A file that can't be read sets up none. */
export function serversIn(files: string[], key = "mcpServers"): Fields {
  const read = (file: string) => {
    try {
      return statSync(file).isFile() ? fieldsOf(JSON.parse(readFileSync(file, "utf8"))[key]) : {};
    } catch {
      return {};
    }
  };
  return Object.assign({}, ...files.map(read));
}
