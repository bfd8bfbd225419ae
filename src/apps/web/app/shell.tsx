import { type ComponentType, useEffect, useRef } from "react";
import type { ProjectSummary } from "../../../features/insights/types.ts";
import { signOut, useCan, useData } from "./api.ts";
import { Keys, switchTheme } from "./keys.tsx";
import { useLive } from "./live.ts";
import { linkTo, setParams, useLocation } from "./location.ts";
import { Changes } from "./pages/changes.tsx";
import { Constraints } from "./pages/constraints.tsx";
import { Feed } from "./pages/feed.tsx";
import { Inbox, InboxCount } from "./pages/inbox.tsx";
import { Overview } from "./pages/overview.tsx";
import { Playground } from "./pages/playground.tsx";
import { Settings } from "./pages/settings.tsx";
import { Team } from "./pages/team.tsx";
import { Select } from "./ui/controls.tsx";
import { Icon, type IconName } from "./ui/icon.tsx";
import { Problems } from "./ui/problems.tsx";
import { Toasts } from "./ui/toasts.tsx";

const PAGES: { name: string; title: string; icon: IconName; needs: string; View: ComponentType }[] = [
  { name: "overview", title: "Overview", icon: "overview", needs: "GET score", View: Overview },
  { name: "feed", title: "Live feed", icon: "feed", needs: "GET feed", View: Feed },
  { name: "constraints", title: "Rules", icon: "rules", needs: "GET rules", View: Constraints },
  { name: "inbox", title: "Inbox", icon: "inbox", needs: "GET inbox", View: Inbox },
  { name: "playground", title: "Playground", icon: "playground", needs: "POST playground/action", View: Playground },
  { name: "changes", title: "Changes", icon: "changes", needs: "GET changes", View: Changes },
  { name: "settings", title: "Settings", icon: "settings", needs: "GET settings", View: Settings },
  { name: "team", title: "Team", icon: "team", needs: "GET machines", View: Team },
];

function Pickers() {
  const { project, person = "" } = useLocation().params;
  const projects = useData<{ projects: ProjectSummary[] }>("projects").data?.projects ?? [];
  const { data: people } = useData<string[]>("people", {}, { enabled: useCan()("GET people") });
  const labelOf = ({ id, name }: ProjectSummary) =>
    projects.some((other) => other.name === name && other.id !== id) ? id : name;
  return (
    <div className="pickers">
      <Select
        label="Project"
        value={project ?? projects.find(({ current }) => current)?.id ?? "*"}
        options={{ ...Object.fromEntries(projects.map((each) => [each.id, labelOf(each)])), "*": "All projects" }}
        onChange={(chosen) => setParams({ project: chosen, id: undefined, from: undefined, session: undefined })}
      />
      {people && (
        <Select
          label="Person"
          value={person}
          options={{ "": "Everyone", ...Object.fromEntries(people.map((name) => [name, name])) }}
          onChange={(chosen) => setParams({ person: chosen })}
        />
      )}
    </div>
  );
}

export function Shell({ name }: { name: string }) {
  const { page, params } = useLocation();
  const can = useCan();
  const isLive = useLive();
  const main = useRef<HTMLElement>(null);
  const pages = PAGES.filter(({ needs }) => can(needs));
  const shown = pages.find((each) => each.name === page) ?? pages[0];
  useEffect(() => {
    document.title = `${shown?.title} · Constraint Engine`;
    // The link that led here may be gone, which would send the keyboard back to the sidebar.
    if (document.activeElement === document.body) main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [shown]);
  return (
    <div className="shell">
      <aside>
        <button type="button" className="skip" onClick={() => main.current?.focus()}>
          Skip to the page
        </button>
        <div className="brand">
          <img src="icon.svg" alt="" width={28} height={28} />
          Constraint Engine
        </div>
        <Pickers />
        <nav aria-label="Pages">
          {pages.map((each) => (
            <a key={each.name} href={linkTo(each.name)} aria-current={each === shown ? "page" : undefined}>
              <Icon name={each.icon} />
              {each.title}
              {each.name === "inbox" && <InboxCount />}
            </a>
          ))}
        </nav>
        <div className="foot">
          <span className={`status-dot ${isLive ? "good" : "warn"}`}>{isLive ? "Live" : "Connecting…"}</span>
          <button type="button" className="plain" aria-label="Switch between light and dark" onClick={switchTheme}>
            <Icon name="theme" />
          </button>
          <Keys />
        </div>
        {name && (
          <div className="who">
            <span className="muted" title={name}>
              {name}
            </span>
            <button type="button" className="plain" onClick={signOut}>
              <Icon name="leave" /> Sign out
            </button>
          </div>
        )}
      </aside>
      <main ref={main} tabIndex={-1}>
        {shown?.name !== "overview" && <Problems />}
        {shown && <shown.View key={params.project} />}
        <Toasts />
      </main>
    </div>
  );
}
