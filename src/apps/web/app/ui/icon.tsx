const PATHS = {
  overview: "M4 19V11M10 19V5M16 19v-6M21 19H3",
  feed: "M3 12h4l3-7 4 14 3-7h4",
  rules: "M12 3l7 3v5c0 5-3 8-7 10-4-2-7-5-7-10V6zM9 12l2 2 4-4",
  inbox: "M3 13l3-8h12l3 8v6H3zM3 13h5l1 3h6l1-3h5",
  changes: "M9 14L4 9l5-5M4 9h10a6 6 0 010 12h-3",
  leave: "M10 4H5v16h5M15 8l4 4-4 4M19 12H9",
  playground: "M4 5h16v14H4zM8 10l3 2-3 2M13 15h3",
  settings: "M4 7h9M17 7h3M4 17h3M11 17h9M15 5v4M9 15v4",
  team: "M9 11a3 3 0 100-6 3 3 0 000 6M3 20c0-4 3-6 6-6s6 2 6 6M16 5a3 3 0 010 6M18 14c2 1 3 3 3 6",
  theme: "M20 14A8 8 0 1110 4a6.5 6.5 0 0010 10",
  keys: "M3 7h18v11H3zM7 11h.01M12 11h.01M17 11h.01M8 15h8",
  check: "M5 12l5 5 9-10",
  cross: "M6 6l12 12M18 6L6 18",
  next: "M5 4v9h14M15 9l4 4-4 4",
  search: "M11 18a7 7 0 100-14 7 7 0 000 14M16 16l4 4",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
