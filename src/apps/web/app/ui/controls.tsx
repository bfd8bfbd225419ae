import { type MouseEvent, type ReactNode, useEffect, useRef, useState } from "react";
import { useAction, useCan, useScope } from "../api.ts";
import { Icon } from "./icon.tsx";
import { keptForm } from "./kept.ts";
import { Failure } from "./parts.tsx";

interface Choice<Value extends string> {
  label: string;
  value: Value;
  /** Value → its label. */
  options: Record<Value, string>;
  onChange(value: Value): void;
}

export function Segments<Value extends string>({ label, value, options, onChange }: Choice<Value>) {
  return (
    <fieldset className="segments" aria-label={label}>
      {(Object.keys(options) as Value[]).map((each) => (
        <button type="button" key={each} aria-pressed={each === value} onClick={() => onChange(each)}>
          {options[each]}
        </button>
      ))}
    </fieldset>
  );
}

export function Select<Value extends string>({ label, value, options, onChange }: Choice<Value>) {
  return (
    <select aria-label={label} value={value} onChange={({ target }) => onChange(target.value as Value)}>
      {(Object.keys(options) as Value[]).map((each) => (
        <option key={each} value={each}>
          {options[each]}
        </option>
      ))}
    </select>
  );
}

export function Search({ label, value, onChange }: { label: string; value: string; onChange(value: string): void }) {
  return (
    <label className="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
      <kbd>/</kbd>
    </label>
  );
}

export function Field({ label, children }: { label: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is its child
    <label className="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

/** Ignores the second click of a double click, by which time the next item's button may be under the pointer. */
export const onFirstClick = (act: () => void) => (event: MouseEvent) => {
  if (event.detail < 2) act();
};

interface ActionButtonProps<Data> {
  /** The route that it needs. Without that, there is no button. */
  needs: string;
  path: string;
  method?: string;
  body?: object;
  done: string | ((data: Data) => string);
  primary?: boolean;
  children: ReactNode;
}

export function ActionButton<Data>({ needs, primary, children, ...mutation }: ActionButtonProps<Data>) {
  const act = useAction<Data>();
  return (
    useCan()(needs) && (
      <button
        type="button"
        className={primary ? "primary" : ""}
        disabled={act.isPending}
        onClick={onFirstClick(() => act.mutate(mutation))}
      >
        {children}
      </button>
    )
  );
}

export function Dialog({ title, onClose, children }: { title: string; onClose(): void; children: ReactNode }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
      <button type="button" className="plain close" aria-label="Close" onClick={() => dialog.current?.close()}>
        <Icon name="cross" />
      </button>
    </dialog>
  );
}

interface FormButtonProps<Data> extends Omit<ActionButtonProps<Data>, "body"> {
  label: string;
  title: string;
  /** The word on the button that sends it. */
  submit?: string;
  /** Makes the request's body from the form's fields. */
  bodyOf?(fields: Record<string, string>): object | undefined;
}

/** A button that opens a form first. */
export function FormButton<Data>({
  needs,
  label,
  title,
  submit = label,
  primary,
  bodyOf = (fields) => fields,
  children,
  ...mutation
}: FormButtonProps<Data>) {
  const [open, setOpen] = useState(false);
  const act = useAction<Data>({ quiet: true });
  const kept = keptForm(`form ${useScope().project} ${mutation.path} ${title}`);
  if (!useCan()(needs)) return null;
  const send = (form: HTMLFormElement) => {
    const body = bodyOf(Object.fromEntries(new FormData(form)) as Record<string, string>);
    // The change may remove this button from the page, and then no callback of `mutate` would run.
    act.mutateAsync({ ...mutation, body }).then(
      () => {
        kept.forget();
        form.closest("dialog")?.close();
      },
      () => {},
    );
  };
  return (
    <>
      <button type="button" className={primary ? "primary" : ""} onClick={() => setOpen(true)}>
        {label}
      </button>
      {open && (
        <Dialog
          title={title}
          onClose={() => {
            setOpen(false);
            act.reset();
            kept.forget();
          }}
        >
          <form
            {...kept.props}
            className="stack"
            onSubmit={(event) => {
              event.preventDefault();
              send(event.currentTarget);
            }}
          >
            {children}
            {act.error && <Failure>{act.error.message}</Failure>}
            <button type="submit" className="primary" disabled={act.isPending}>
              {submit}
            </button>
          </form>
        </Dialog>
      )}
    </>
  );
}

/** The value, once it has stopped changing for a moment. */
export function useSettled<Value>(value: Value, milliseconds = 150): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}
