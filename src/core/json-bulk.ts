/** Counts a JSON text's values without parsing it, since a parser needs about a hundred bytes for each. */
export function bulkOf(json: string): { values: number; longestText: number } {
  let [values, longestText] = [1, 0];
  for (let at = 0; at < json.length; at++) {
    const mark = json[at];
    if (mark === "," || mark === "[" || mark === "{") values++;
    if (mark !== '"') continue;
    const start = at++;
    while (at < json.length && json[at] !== '"') at += json[at] === "\\" ? 2 : 1;
    longestText = Math.max(longestText, at - start);
  }
  return { values, longestText };
}
