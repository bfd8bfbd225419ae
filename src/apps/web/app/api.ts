import { keepPreviousData, QueryClient, useMutation, useQuery } from "@tanstack/react-query";
import { createContext, useContext } from "react";
import { type Params, queryOf, useLocation } from "./location.ts";
import { toast } from "./ui/toasts.tsx";

export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export const token = {
  get: () => localStorage.getItem("token") ?? "",
  set: (value: string) => localStorage.setItem("token", value),
};

/** Removes the token, and any text that was typed under it. */
export function signOut(): void {
  localStorage.removeItem("token");
  sessionStorage.clear();
  history.replaceState(null, "", "#/");
  location.reload();
}

export const NO_ANSWER = "The server doesn't answer. Is it still running?";

/** What failed because the server or its database was down is tried again soon. */
const refetchInterval =
  (usually: number | false) =>
  ({ state: { error } }: { state: { error: Error | null } }) =>
    error instanceof ApiError && (error.status === 0 || error.status > 500) ? 2_000 : usually;

export const client = new QueryClient({
  defaultOptions: {
    // The server is on this machine, so it can be reached without a network. Hooks' calls and edited files send no message.
    queries: { retry: false, networkMode: "always", refetchInterval: refetchInterval(30_000) },
    mutations: { networkMode: "always" },
  },
});

interface SendOptions {
  method?: string;
  body?: unknown;
  signal?: AbortSignal;
}

export async function send(
  path: string,
  params: Params,
  { body, method = body ? "POST" : "GET", signal }: SendOptions = {},
) {
  const headers = { authorization: `Bearer ${token.get()}`, "content-type": "application/json" };
  const url = `api/${path}${queryOf(params)}`;
  const response = await fetch(url, { method, headers, signal, body: JSON.stringify(body) }).catch(() => {
    throw new ApiError(0, NO_ANSWER);
  });
  if (response.ok) return response;
  if (response.status === 401 && path !== "session") client.invalidateQueries({ queryKey: ["session"] });
  // A proxy answers for a hub that is down, with a page of its own.
  const { message = response.status > 500 ? NO_ANSWER : response.statusText } = await response.json().catch(() => ({}));
  throw new ApiError(response.status, message);
}

export async function request<Data>(path: string, params: Params = {}, sending?: SendOptions): Promise<Data> {
  return (await (await send(path, params, sending)).json()).data;
}

/** Fetches the page's data again, except the queries that are marked `isCostly`. */
export const refresh = () => client.invalidateQueries({ predicate: ({ meta }) => !meta?.settled && !meta?.isCostly });

export const SETTLED = {
  meta: { settled: true },
  refetchInterval: refetchInterval(false),
  refetchOnWindowFocus: false,
  gcTime: 0,
} as const;

export function useScope(): Params {
  const { project, person } = useLocation().params;
  return { project, person };
}

export function useData<Data>(path: string, params: Params = {}, { body = undefined as unknown, enabled = true } = {}) {
  const all = { ...useScope(), ...params };
  return useQuery({
    queryKey: [path, all, body],
    queryFn: ({ signal }) => request<Data>(path, all, { body, signal }),
    placeholderData: keepPreviousData,
    enabled,
  });
}

interface Mutation<Data> extends SendOptions {
  path: string;
  /** What the person is told when it has worked. */
  done: string | ((data: Data) => string);
}

/** A person's decision. The page shows its result before the button can be pressed again. `quiet` leaves a failure to the caller. */
export function useAction<Data = unknown>({ quiet = false } = {}) {
  const scope = useScope();
  return useMutation({
    mutationFn: ({ path, ...sending }: Mutation<Data>) => request<Data>(path, scope, { method: "POST", ...sending }),
    onSuccess: (data, { done }) => {
      toast(typeof done === "string" ? done : done(data));
      return client.invalidateQueries({ predicate: ({ meta }) => !meta?.settled });
    },
    onError: ({ message }) => {
      if (!quiet) toast(message, "bad");
      refresh();
    },
  });
}

export const Routes = createContext<string[]>([]);

const ACROSS_PROJECTS = /^GET (counting|score|trends|feed|feed\.csv|feed\/rules|people|overrides|machines|team\/.*)$/;

/** Whether this backend has a route, this token may use it, and it suits the chosen projects. */
export function useCan(): (route: string) => boolean {
  const routes = useContext(Routes);
  const isAll = useScope().project === "*";
  return (route) => routes.includes(route.replace(" ", " /api/")) && (!isAll || ACROSS_PROJECTS.test(route));
}

export const rulePath = (id: string, verb = "") => `constraints/${encodeURIComponent(id)}${verb && `/${verb}`}`;
