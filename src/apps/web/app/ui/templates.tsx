import { useKept } from "./kept.ts";

interface TemplatesProps {
  /** The name under which the replaced texts are kept. */
  name: string;
  /** Label → text. */
  templates: Record<string, string>;
  text: string;
  onChange(text: string): void;
  className?: string;
}

/** Buttons that replace a text with a template, and one that brings back what they replaced. */
export function Templates({ name, templates, text, onChange, className }: TemplatesProps) {
  const [kept, keep] = useKept(`replaced ${name}`, "[]");
  const replaced: string[] = JSON.parse(kept);
  const own = text.trim() === "" || Object.values(templates).includes(text) ? [] : [text];
  const replace = (next: string, others: string[]) => {
    keep(JSON.stringify([...new Set(others)]));
    onChange(next);
  };
  const [last, ...earlier] = replaced;
  return (
    <>
      {Object.entries(templates).map(([label, template]) => (
        <button
          type="button"
          key={label}
          className={className}
          onClick={() => replace(template, [...own, ...replaced])}
        >
          {label}
        </button>
      ))}
      {last !== undefined && (
        <button type="button" className="plain" onClick={() => replace(last, [...earlier, ...own])}>
          Bring back my text
        </button>
      )}
    </>
  );
}
