import { useEffect, useState } from "react";
import { NO_ANSWER, refresh, token } from "./api.ts";
import { dismissToast } from "./ui/toasts.tsx";

const RETRY_MS = 2_000;

/** Keeps the page fresh while it is in view, and says whether it is connected. */
export function useLive(): boolean {
  const [connected, setConnected] = useState(false);
  useEffect(() => {
    let socket: WebSocket;
    let timer: number | undefined;
    const connect = () => {
      const url = new URL(`api/live?token=${encodeURIComponent(token.get())}`, location.href);
      socket = new WebSocket(url.href.replace(/^http/, "ws"));
      socket.onmessage = () => {
        setConnected(true);
        dismissToast(NO_ANSWER);
        if (!document.hidden) refresh();
      };
      socket.onclose = () => {
        setConnected(false);
        timer = window.setTimeout(connect, RETRY_MS);
      };
    };
    connect();
    return () => {
      clearTimeout(timer);
      socket.onclose = null;
      socket.close();
    };
  }, []);
  return connected;
}
