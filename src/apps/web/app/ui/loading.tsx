import { useQuery } from "@tanstack/react-query";
import { request, useCan } from "../api.ts";
import { number } from "../format.ts";

/** Fewer events than this are counted in a moment. */
const FEW = 20_000;

/** A placeholder while data loads. It shows progress when a long history is being counted for the first time. */
export function Loading() {
  const { data } = useQuery({
    queryKey: ["counting"],
    queryFn: () => request<{ counted: number; events: number }>("counting"),
    enabled: useCan()("GET counting"),
    refetchInterval: 500,
    staleTime: 500,
  });
  if (!data || data.events - data.counted < FEW) return <p className="loading">Loading…</p>;
  return (
    <p className="loading">
      Counting the history, once: {number(data.counted)} of {number(data.events)} events
      <progress value={data.counted} max={data.events} aria-label="Events counted" />
    </p>
  );
}
