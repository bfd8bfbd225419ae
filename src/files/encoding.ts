/** A file's text: UTF-16 if it starts with that byte-order mark, as Windows PowerShell 5 writes it, and else UTF-8. */
export function decodeText(bytes: Buffer): string {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  return encoding ? new TextDecoder(encoding).decode(bytes) : bytes.toString();
}
