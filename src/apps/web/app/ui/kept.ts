import { useState } from "react";

const texts = new Map<string, string>();

/** Typed text that is still there after a visit to another page. It may hold secrets, so it is never stored. */
export function useKept(name: string, initial = ""): [string, (text: string) => void] {
  const [text, setText] = useState(texts.get(name) ?? initial);
  return [
    text,
    (next) => {
      texts.set(name, next);
      setText(next);
    },
  ];
}
