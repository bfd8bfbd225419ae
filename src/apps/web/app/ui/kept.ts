import { useState } from "react";

/** Typed text that outlives a reload. It may hold secrets, so it is kept only for this tab, until it is closed. */
export function useKept(name: string, initial = ""): [string, (text: string) => void] {
  const [text, setText] = useState(sessionStorage.getItem(name) ?? initial);
  return [
    text,
    (next) => {
      setText(next);
      sessionStorage.setItem(name, next);
    },
  ];
}

const fieldsOf = (form: HTMLFormElement) =>
  form.querySelectorAll<HTMLInputElement>("input:not([type=hidden], [type=checkbox]), textarea");

/** Keeps what is typed into a form, until `forget` is called. `props` go on the form. */
export function keptForm(name: string) {
  const ref = (form: HTMLFormElement | null) => {
    if (!form) return;
    for (const field of fieldsOf(form)) {
      const text = sessionStorage.getItem(`${name}\n${field.name}`);
      if (text !== null && text !== field.value) field.value = text;
    }
  };
  const onChange = ({ target }: { target: EventTarget }) => {
    const field = target as HTMLInputElement;
    sessionStorage.setItem(`${name}\n${field.name}`, field.value);
  };
  const forget = () => {
    for (const key of Object.keys(sessionStorage)) if (key.startsWith(`${name}\n`)) sessionStorage.removeItem(key);
  };
  return { props: { ref, onChange }, forget };
}
