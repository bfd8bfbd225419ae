import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { FeedPage, ProjectSummary } from "../../../../features/insights/types.ts";
import { request, SETTLED, send, useData, useScope } from "../api.ts";
import { ago } from "../format.ts";
import { linkTo, type Params, setParams, useLocation } from "../location.ts";
import { Search, Select, useSettled } from "../ui/controls.tsx";
import { Icon } from "../ui/icon.tsx";
import { Empty, Failure, Heading } from "../ui/parts.tsx";
import { usePaused } from "../ui/paused.ts";
import { useRuleNames } from "../ui/rule-names.ts";
import { SessionFilter } from "../ui/session-filter.tsx";
import { toast } from "../ui/toasts.tsx";
import { RESPONSE_WORDS, StopCard } from "./stop.tsx";

const PAGE = 30;

/** The newest page is live. Older pages are fetched once, until there are enough stops to show. */
function useStops(filters: Params) {
  const params = { ...useScope(), ...filters, limit: String(PAGE) };
  const [wanted, setWanted] = useState(PAGE);
  const newest = useData<FeedPage>("feed", params);
  const { data, hasNextPage, isFetching, error, fetchNextPage, refetch } = useInfiniteQuery({
    ...SETTLED,
    queryKey: ["older", params],
    queryFn: ({ pageParam, signal }) => request<FeedPage>("feed", { ...params, cursor: pageParam }, { signal }),
    initialPageParam: "",
    getNextPageParam: ({ next }) => next,
  });
  const older = data?.pages.flatMap(({ stops }) => stops) ?? [];
  const head = newest.data?.stops ?? [];
  const isShort = hasNextPage && older.length < wanted && !error;
  const hasGap = data !== undefined && head.length === PAGE && !older.some(({ id }) => id === head.at(-1)?.id);
  const oldestNew = hasGap ? head.at(-1)?.id : undefined;
  useEffect(() => {
    if (isShort && !isFetching) fetchNextPage();
  });
  useEffect(() => {
    if (oldestNew) refetch();
  }, [oldestNew, refetch]);
  return {
    stops: [...head, ...older.filter(({ id }) => !head.some((each) => each.id === id))],
    isLooking: newest.isPending || isShort || (!data && !error),
    /** A cursor begins with the time that it has reached. */
    reached: Number.parseInt(data?.pages.at(-1)?.next ?? "", 10),
    error: newest.error ?? error,
    more: hasNextPage ? () => setWanted(older.length + PAGE) : undefined,
  };
}

function Stops({ filters }: { filters: Params }) {
  const { stops: latest, isLooking, reached, error, more } = useStops(filters);
  const stops = usePaused(latest);
  const projects = useData<{ projects: ProjectSummary[] }>("projects").data?.projects ?? [];
  const isAll = (useScope().project ?? projects.find(({ current }) => current)?.id ?? "*") === "*";
  const nameOf = (repository: string) => projects.find((each) => each.repository === repository)?.name ?? repository;
  const nothing = Object.values(filters).some(Boolean) ? (
    <Empty icon="search" title="No stop matches">
      <a href={linkTo("feed")}>Clear the filters</a>
    </Empty>
  ) : (
    <Empty icon="feed" title="No stops yet">
      They appear here as they happen. To see what would be stopped,{" "}
      <a href={linkTo("playground")}>try a command in the playground</a>.
    </Empty>
  );
  return (
    <div className="stack">
      {error && <Failure>{error.message}</Failure>}
      {stops.map((stop) => (
        <StopCard key={stop.id} stop={stop} project={isAll ? nameOf(stop.repository) : undefined} />
      ))}
      {isLooking && (
        <p className="loading">Looking through the history…{reached > 0 && ` as far as ${ago(reached)}`}</p>
      )}
      {!isLooking && !error && stops.length === 0 && <div className="card">{nothing}</div>}
      {!isLooking && more && (
        <button type="button" onClick={more}>
          Show older stops
        </button>
      )}
    </div>
  );
}

/** The chosen rule stays in the list when another project has never broken it. */
function RulePicker({ rule = "" }: { rule?: string }) {
  const broken = useData<string[]>("feed/rules").data ?? [];
  const nameOf = useRuleNames();
  const options = [...broken, rule].filter(Boolean).map((id) => [id, nameOf(id) === id ? id : `${id}: ${nameOf(id)}`]);
  return (
    <Select<string>
      label="Rule"
      value={rule}
      options={{ "": "Any rule", ...Object.fromEntries(options) }}
      onChange={(rule) => setParams({ rule })}
    />
  );
}

async function download(params: Params): Promise<void> {
  const href = URL.createObjectURL(await (await send("feed.csv", params)).blob());
  Object.assign(document.createElement("a"), { href, download: "stops.csv" }).click();
  URL.revokeObjectURL(href);
}

export function Feed() {
  const { search = "", severity = "", response = "", rule, session } = useLocation().params;
  const filters = { search: useSettled(search), severity, response, rule, session };
  const scope = useScope();
  const csv = useMutation({ mutationFn: download, onError: ({ message }) => toast(message, "bad") });
  return (
    <>
      <Heading title="Live feed" lead="Each stop, why it happened, and what the agent did next.">
        <button type="button" disabled={csv.isPending} onClick={() => csv.mutate({ ...scope, ...filters })}>
          <Icon name="download" /> {csv.isPending ? "Exporting…" : "Export CSV"}
        </button>
      </Heading>
      <div className="row filters">
        <Search label="Search stops" value={search} onChange={(search) => setParams({ search })} />
        <RulePicker rule={rule} />
        <Select<string>
          label="Severity"
          value={severity}
          options={{ "": "Any severity", critical: "Critical", important: "Important", minor: "Minor" }}
          onChange={(severity) => setParams({ severity })}
        />
        <Select<string>
          label="Response"
          value={response}
          options={{ "": "Any response", ...RESPONSE_WORDS }}
          onChange={(response) => setParams({ response })}
        />
        <SessionFilter />
      </div>
      <Stops filters={filters} />
    </>
  );
}
