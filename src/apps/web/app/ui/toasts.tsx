import { type Dispatch, type SetStateAction, useEffect, useState } from "react";
import { Icon } from "./icon.tsx";

interface Toast {
  text: string;
  tone: "good" | "bad";
}

let show: Dispatch<SetStateAction<Toast | undefined>> = () => {};

export const toast = (text: string, tone: Toast["tone"] = "good") => show({ text, tone });

export const dismissToast = (text: string) => show((shown) => (shown?.text === text ? undefined : shown));

/** A failure stays until it is dismissed. */
export function Toasts() {
  const [shown, setShown] = useState<Toast>();
  show = setShown;
  useEffect(() => {
    const timer = shown?.tone === "good" ? setTimeout(() => setShown(undefined), 5_000) : undefined;
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div className="toasts" role="status">
      {shown && (
        <div className={`toast ${shown.tone}`}>
          <span>{shown.text}</span>
          <button type="button" className="plain" aria-label="Dismiss the message" onClick={() => setShown(undefined)}>
            <Icon name="cross" />
          </button>
        </div>
      )}
    </div>
  );
}
