import { join } from "node:path";
import { newToken } from "../http/access.ts";
import { localBackend } from "./local.ts";
import { serve } from "./server.ts";

export interface Dashboard {
  /** Opens the page. The token is in the fragment, which a browser sends to no server. */
  url: string;
  api: string;
  token: string;
  close(): Promise<void>;
}

/** The guard knows a token by this. */
const TOKEN_PREFIX = "ce_dashboard_";

/** Each run has a new token, which is kept in no file that an agent could read. */
export async function startDashboard(port: number, apiPort: number, host?: string): Promise<Dashboard> {
  const token = TOKEN_PREFIX + newToken();
  const backend = await localBackend(token);
  const page = { port, host, setting: "--port or CONSTRAINT_DASHBOARD_PORT", app: join(__dirname, "app") };
  const api = { port: apiPort, host, setting: "--api-port or CONSTRAINT_API_PORT" };
  const { urls, close } = await serve(backend, port === apiPort && port !== 0 ? [page] : [page, api]);
  return {
    url: `${urls[0]}/#token=${token}`,
    api: `${urls.at(-1)}/api`,
    token,
    close: () => close().finally(backend.close),
  };
}
