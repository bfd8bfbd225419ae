import { QueryClientProvider, useQuery } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { ApiError, client, Routes, request, token } from "./api.ts";
import { Shell } from "./shell.tsx";
import { SignIn } from "./sign-in.tsx";
import "./styles/index.css";

/** Takes the token out of the address, so that it is in no bookmark or screenshot. */
function takeToken(): boolean {
  const given = /^#token=([\w.~-]+)/.exec(location.hash)?.[1];
  if (!given) return false;
  token.set(given);
  history.replaceState(null, "", "#/");
  return true;
}

function App() {
  const { data, error } = useQuery({
    queryKey: ["session"],
    queryFn: () => request<{ name: string; routes: string[] }>("session"),
    meta: { settled: true },
  });
  const isRefused = error instanceof ApiError && error.status === 401;
  if (isRefused || (error && !data)) return <SignIn failure={isRefused ? undefined : error.message} />;
  return (
    data && (
      <Routes value={data.routes}>
        <Shell name={data.name} />
      </Routes>
    )
  );
}

takeToken();
addEventListener("hashchange", () => takeToken() && location.reload());
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={client}>
    <App />
  </QueryClientProvider>,
);
