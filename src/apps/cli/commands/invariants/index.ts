import type { Register } from "../../command.ts";
import { mutate } from "../mutate.ts";
import { verify } from "./verify.ts";

export const invariants: Register[] = [verify, mutate];
