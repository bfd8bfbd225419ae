import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ago } from "../format.ts";
import { useWithClock } from "./clock.ts";
import { Icon, type IconName } from "./icon.tsx";
import { Loading } from "./loading.tsx";

export type Tone = "bad" | "warn" | "good" | "info" | "plain";

const TONES: Record<string, Tone> = {
  ...Object.fromEntries(["critical", "deny", "OPEN", "high"].map((word) => [word, "bad"])),
  ...Object.fromEntries(["important", "ask", "HALF-OPEN", "retiring", "medium"].map((word) => [word, "warn"])),
  ...Object.fromEntries(["minor", "warn", "draft"].map((word) => [word, "info"])),
  ...Object.fromEntries(["pass", "active", "low"].map((word) => [word, "good"])),
};

export const toneOf = (word: string): Tone => TONES[word] ?? "plain";

export function Badge({ children, tone = toneOf(String(children)) }: { children: ReactNode; tone?: Tone }) {
  return <span className={`badge ${tone}`}>{children}</span>;
}

export function Heading({ title, lead, children }: { title: string; lead: string; children?: ReactNode }) {
  return (
    <header className="heading">
      <div>
        <h1>{title}</h1>
        <p>{lead}</p>
      </div>
      {children}
    </header>
  );
}

export function Card({ title, tools, children }: { title: string; tools?: ReactNode; children: ReactNode }) {
  return (
    <section className="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {tools && <div className="row">{tools}</div>}
      </header>
      {children}
    </section>
  );
}

export function Empty({ icon, title, children }: { icon: IconName; title: string; children?: ReactNode }) {
  return (
    <div className="empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

export function Time({ at }: { at: string | number }) {
  const date = new Date(at);
  const words = useWithClock(() => ago(at));
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {words}
    </time>
  );
}

/** Shows what stands between backticks as code. It is still only text. */
export function Prose({ text }: { text: string }) {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}

export function Failure({ children }: { children: ReactNode }) {
  return (
    <p className="notice bad" role="alert">
      {children}
    </p>
  );
}

export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}) {
  return (
    <>
      {query.error && <Failure>{query.error.message}</Failure>}
      {query.data !== undefined ? children(query.data) : !query.error && <Loading />}
    </>
  );
}

/** Label → value. Those without a value are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([label, value]) =>
          value && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** One line of a list, with its buttons at the end. */
export function Item({ title, note, children }: { title: ReactNode; note?: ReactNode; children?: ReactNode }) {
  return (
    <li className="item">
      <div>
        <div className="title">{title}</div>
        {note && <div className="muted">{note}</div>}
      </div>
      {children && <div className="row">{children}</div>}
    </li>
  );
}
