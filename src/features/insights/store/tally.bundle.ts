// A program of its own: brings the tallies of the history that it is given up to date.

import { Store } from "../../../store/store.ts";
import { catchUp } from "./catch-up.ts";
import { databaseOf } from "./local.ts";

Store.open(process.argv[2] as string).then((store) =>
  catchUp(store, databaseOf(store), Date.now(), { unattended: true }).finally(() => store.close()),
);
