/** What parsing a JSON text would make, counted without making it. A parser takes a hundred bytes or so for each value. */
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
