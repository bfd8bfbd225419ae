import { once } from "node:events";
import { join } from "node:path";
import { type Command, Option } from "commander";
import type { TokenSummary } from "../../../hub/hub.bundle.ts";
import { type Common, count, define, positive, print, type Register, warn } from "../../command.ts";

type OnDatabase = Common & { database: string };
type ServeOptions = OnDatabase & {
  port: string;
  host: string;
  behindProxy?: boolean;
  retentionDays: number;
  quietDays: number;
};

const hub = () => import("../../../hub/hub.bundle.ts");

function onDatabase(command: Command): Command {
  const option = new Option("--database <url>", "postgres://USER:PASSWORD@HOST/DATABASE");
  return command.addOption(option.env("CONSTRAINT_TEAM_DATABASE").makeOptionMandatory());
}

export const serve: Register = (parent, { program }) => {
  onDatabase(
    define(parent, "serve", "person", "run a hub: the API and the dashboard, over PostgreSQL", [
      "team serve --database postgres://hub@localhost/hub",
      "team serve --host 0.0.0.0 --behind-proxy",
    ]),
  )
    .option("--port <port>", "the port to listen on", "3040")
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--behind-proxy", "an HTTPS proxy is in front of the hub; needed off loopback")
    .option("--retention-days <days>", "how long violations are kept", positive, 400)
    .option("--quiet-days <days>", "a machine with no hook call for this long is quiet", positive, 3)
    .action(async (options: ServeOptions) => {
      const { parsePort } = await import("../../../http/ports.ts");
      const { url, close } = await (await hub()).startHub({
        ...options,
        port: parsePort(options.port, "--port"),
        proxied: options.behindProxy === true,
        app: join(program, "../app"),
        report: (problem) => warn([problem]),
      });
      print(options, { url }, () => [`The hub is at ${url}`, "Make tokens with: constraints team token create NAME"]);
      await Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
      await close();
    });
};

const tokenLine = ({ id, person, role, created, revoked }: TokenSummary) =>
  `${id}  ${person} (${role}), made ${created.slice(0, 10)}${revoked ? `, revoked ${revoked.slice(0, 10)}` : ""}`;

export const token: Register = (parent) => {
  const tokens = parent.command("token").description("make and revoke people's tokens, in the hub's database");
  onDatabase(
    define(tokens, "create <person>", "person", "make a token, and show it this once", [
      "team token create ada@example.com",
      "team token create grace --role admin",
    ]),
  )
    .option("--role <role>", "viewer reads; member also sends events; admin also publishes rules", "member")
    .action(async (person: string, options: OnDatabase & { role: string }) => {
      const made = await (await hub()).withTokens(options.database, (all) => all.create(person, options.role));
      if (!options.json) console.error(`A token for ${made.person} (${made.role}). It can't be shown again:`);
      print(options, made, () => [made.token]);
    });
  onDatabase(
    define(tokens, "revoke <person-or-id>", "person", "revoke all of a person's tokens, or one by its id", [
      "team token revoke ada@example.com",
    ]),
  ).action(async (which: string, options: OnDatabase) => {
    const revoked = await (await hub()).withTokens(options.database, (all) => all.revoke(which));
    print(options, revoked, () => [`Revoked ${count(revoked.length, "token")}:`, ...revoked.map(tokenLine)]);
  });
  onDatabase(define(tokens, "list", "person", "list the tokens", ["team token list"])).action(
    async (options: OnDatabase) => {
      const listed = await (await hub()).withTokens(options.database, (all) => all.list());
      print(options, listed, () => (listed.length > 0 ? listed.map(tokenLine) : ["There are no tokens yet."]));
    },
  );
};
