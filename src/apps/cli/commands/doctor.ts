import type { DoctorFinding } from "../../../project/listener.ts";
import type { HostDiagnosis } from "../../../setup/doctor.ts";
import { count, define, print, type Register } from "../command.ts";
import { type HostOptions, withHosts } from "./init.ts";

function findingLines({ level, message, fix }: DoctorFinding): string[] {
  return [`${level === "problem" ? "Problem" : "Warning"}: ${message}`, `  Fix: ${fix}`];
}

function hostLines({ title, installed, file, trusted, last_called, probe, findings, limits }: HostDiagnosis): string[] {
  const details = [
    `Trusted: ${trusted === null ? "can't tell" : trusted ? "yes" : "no"}`,
    `Last called: ${last_called ? `${last_called.slice(0, 19).replace("T", " ")} UTC` : "never"}`,
    `Probe: ${probe}`,
  ];
  const lines = [
    `Installed: ${installed ? `yes, in ${file}` : "no"}`,
    ...(installed ? details : []),
    ...findings.flatMap(findingLines),
    ...(installed ? limits.map(({ message, fix }) => `Limit: ${message} ${fix}`) : []),
  ];
  return [title, ...lines.map((line) => `  ${line}`), ""];
}

export const doctor: Register = (parent, { engine }) => {
  const command = define(parent, "doctor", "anyone", "show whether each agent really enforces the rules here", [
    "doctor",
    "doctor --strict --host codex",
  ]);
  withHosts(command, "the agent that must have the hook")
    .option("--strict", "exit 1 if there is a problem")
    .action(async (options: HostOptions & { strict?: boolean }) => {
      const result = await engine.doctor(options.host);
      const all = [...result.findings, ...result.hosts.flatMap(({ findings }) => findings)];
      const problems = all.filter(({ level }) => level === "problem").length;
      print(options, result, () => [
        ...result.hosts.flatMap(hostLines),
        ...result.findings.flatMap(findingLines),
        `${count(problems, "problem")}, ${count(all.length - problems, "warning")}.`,
      ]);
      if (options.strict && !result.ok) process.exitCode = 1;
    });
};
