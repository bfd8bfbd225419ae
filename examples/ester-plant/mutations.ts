import type { HistoryMutation } from "constraint-engine";

export default [
  {
    name: "The ester tank leaks in the early afternoon",
    caught_by: "balance",
    mutate: ({ set }) => set("ester", "quantity", (kg: number) => kg - 5, { from: "12:30" }),
  },
  {
    name: "Ines's synthesis certificate lapses at noon",
    caught_by: "qualification",
    mutate: ({ set }) => set("ines", "qualifications", ["distillation"], { from: "12:00" }),
  },
  {
    name: "The reseal is never signed off",
    caught_by: "overlap",
    mutate: ({ patch }) => patch({ task_statuses: { reseal: "interrupted" } }, { from: "11:30" }),
  },
] satisfies HistoryMutation[];
