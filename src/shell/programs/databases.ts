import type { Behaviour, Programs } from "../call.ts";

const fromFile: Behaviour = (call) => {
  const words = call.values("-f");
  for (const word of words) call.files.read(word);
  call.feed(words);
};

export const databases: Programs = {
  "psql mongosh mongo": { run: fromFile },
  "sqlite3 duckdb": { options: "-cmd= -init= -separator= -newline= -readonly -safe" },
  "redis-cli valkey-cli": { options: "^ -h= -p= -a= -n= -u= -s= -r= -i= --user= --pass= --pattern=" },
};
