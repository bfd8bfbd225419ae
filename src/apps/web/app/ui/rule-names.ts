import { useQuery } from "@tanstack/react-query";
import { request, useCan, useScope } from "../api.ts";

/** Gives a rule's statement for its id, or the id where the statement isn't known. */
export function useRuleNames(): (id: string) => string {
  const [scope, can] = [useScope(), useCan()];
  const path = ["constraints", "team/statements"].find((each) => can(`GET ${each}`));
  const { data } = useQuery({
    queryKey: ["names", scope],
    queryFn: async () => {
      const rules = await request<{ id: string; message: string }[]>(path ?? "", scope);
      return new Map(rules.map(({ id, message }) => [id, message]));
    },
    enabled: path !== undefined,
    // This machine's rules are read from their files, which is too much work for each event.
    meta: { isCostly: path === "constraints" },
  });
  return (id) => data?.get(id) ?? id;
}
