import { type Document, isScalar, isSeq, parseDocument } from "yaml";
import * as z from "zod";
import { mapping, scalar } from "../../../files/schema.ts";
import { type Parsed, Yaml } from "../../../files/yaml.ts";
import { keepComments } from "../../../files/yaml-comments.ts";
import { WORKER_LIMITS, type WorkerText } from "./worker.ts";

export type WorkerFields = Omit<WorkerText, "name">;

const upTo = (most: number) => z.string().max(most, `is longer than ${most} characters`).default("");
const bullets = z.array(scalar).transform((items) => items.map((item) => `- ${item}`).join("\n"));

const SCHEMA = mapping(
  {
    description: scalar.optional().pipe(upTo(WORKER_LIMITS.description)),
    constraints: z.union([scalar, bullets]).optional().pipe(upTo(WORKER_LIMITS.constraints)),
  },
  { name: "isn't a key: a worker has the name of its file." },
);

export function parseWorker(text: string, file: string): Parsed<WorkerFields> {
  return new Yaml(text, file).read(SCHEMA, ["description", "constraints"]);
}

/** Changes the nodes that are there, since they carry the comments. A list of bullets stays a list. */
function setField(document: Document, key: string, value: string): void {
  const node = document.get(key, true);
  const lines = value.split("\n");
  if (isSeq(node) && lines.every((line) => line.startsWith("- "))) {
    const old = node.items;
    node.items = lines.map((line) => {
      const at = old.findIndex((item) => isScalar(item) && String(item.value) === line.slice(2));
      return at < 0 ? document.createNode(line.slice(2)) : old.splice(at, 1)[0];
    });
  } else if (isScalar(node)) Object.assign(node, { value, type: undefined });
  else document.set(key, document.createNode(value));
}

/** The file's new text. Its comments are kept. */
export function formatWorker(fields: WorkerFields, old = ""): string {
  const document = parseDocument(old);
  const spelling = (key: string) =>
    Object.keys(document.toJS() ?? {}).find((each) => each.toLowerCase() === key) ?? key;
  const before = parseWorker(old, "").value;
  for (const key of ["description", "constraints"] as const)
    if (!document.has(spelling(key)) || before?.[key] !== fields[key]) setField(document, spelling(key), fields[key]);
  const text = keepComments(old, document.toString({ lineWidth: 0 }));
  const { value } = parseWorker(text, "");
  if (value?.description === fields.description && value.constraints === fields.constraints) return text;
  // The reader tidies what people paste, such as no-break spaces, so a text that has those is written with escapes.
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const quoted = Object.entries(fields)
    .map(([key, each]) => `${key}: ${JSON.stringify(each).replace(/[\x7f-\xa0\u2028\u2029\ufeff]/g, escaped)}\n`)
    .join("");
  return keepComments(old, quoted);
}
