import { spawn } from "node:child_process";
import { once } from "node:events";
import { constraints, type Sandbox } from "./sandbox.ts";

export interface Dashboard {
  url: string;
  api: string;
  /** Resolves to the milliseconds that a request took. */
  time(path: string, body?: object, method?: string): Promise<number>;
  /** The same for a search, through all of its pages. */
  search(words: string): Promise<{ ms: number; pages: number }>;
}

export async function withDashboard<Result>(
  { project, env }: Sandbox,
  work: (dashboard: Dashboard) => Promise<Result>,
): Promise<Result> {
  const [program, ...args] = constraints("dashboard", "--json", "--port=0", "--api-port=0");
  const server = spawn(program, args, { cwd: project, env, stdio: ["ignore", "pipe", "inherit"] });
  try {
    const [printed] = await once(server.stdout, "data", { signal: AbortSignal.timeout(30_000) });
    const { url, api, token } = JSON.parse(printed);
    const call = async (path: string, body?: object, method = body ? "POST" : "GET") => {
      const request = { method, headers: { authorization: `Bearer ${token}` } };
      const started = performance.now();
      const response = await fetch(`${api}/${path}`, { ...request, body: JSON.stringify(body) });
      const text = await response.text();
      if (!response.ok) throw new Error(`/api/${path} failed: ${text}`);
      return { ms: performance.now() - started, text };
    };
    const search = async (words: string) => {
      const whole = { ms: 0, pages: 0 };
      for (let cursor: string | undefined = ""; cursor !== undefined; whole.pages++) {
        const { ms, text } = await call(`feed?${new URLSearchParams({ search: words, cursor })}`);
        whole.ms += ms;
        cursor = JSON.parse(text).data.next;
      }
      return whole;
    };
    return await work({ url, api, search, time: async (...request) => (await call(...request)).ms });
  } finally {
    server.kill();
  }
}
