import { token } from "./api.ts";
import { Field } from "./ui/controls.tsx";
import { Failure } from "./ui/parts.tsx";

function signIn(form: FormData): void {
  token.set(
    String(form.get("token"))
      .replace(/.*token=/, "")
      .replace(/[^\w.~-]/g, ""),
  );
  location.reload();
}

export function SignIn({ failure }: { failure?: string }) {
  return (
    <main className="sign-in">
      <form className="card stack" action={signIn}>
        <img src="icon.svg" alt="" width={44} height={44} />
        <h1>Constraint Engine</h1>
        <p className="muted">
          Open the link that <code>constraints dashboard</code> printed, or paste it here. Each run has a new one. On a
          team's hub, paste your own token.
        </p>
        {(failure || token.get()) && <Failure>{failure ?? "The last token isn't valid any more."}</Failure>}
        <Field label="Link or token">
          <input name="token" type="password" required autoComplete="off" />
        </Field>
        <button type="submit" className="primary">
          Open the dashboard
        </button>
      </form>
    </main>
  );
}
