/** Stands for a test's name in the history, which keeps no file's content. It is the name's FNV-1a hash. */
export function nameKey(name: string): string {
  let hash = 0x811c9dc5;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
  return (hash >>> 0).toString(36);
}
