import { InputError, messageOf } from "../../../core/errors.ts";
import { readInput } from "../../../project/invariant-source.ts";
import { parseHistory } from "../history-format.ts";
import type { JobReply, JobRequest } from "../job.ts";
import { Sessions } from "../timeline/session.ts";
import { mutate } from "./mutate.ts";
import { announce, Realm } from "./realm.ts";
import { verify } from "./verify.ts";

const sessions = new Sessions();

async function reportOn(request: JobRequest): Promise<unknown> {
  announce("");
  const { history, limit } = request.job;
  const realm = new Realm({ ...request, limit });
  realm.tell(`reading ${history.name}`);
  const timeline =
    "steps" in history
      ? sessions.timelineOf(history.steps)
      : parseHistory("text" in history ? history.text : readInput(history.path, history.name), history.name);
  return request.name === "verify" ? verify(realm, timeline, request.job) : mutate(realm, timeline, request.job);
}

// A check that returns a promise is reported, whatever becomes of the promise.
process.on("unhandledRejection", () => {});
process.on("message", (request: JobRequest) =>
  reportOn(request)
    .then(
      (report): JobReply => ({ report }),
      (error): JobReply => ({ error: messageOf(error), isInput: error instanceof InputError }),
    )
    .then((reply) => process.send?.(reply)),
);
