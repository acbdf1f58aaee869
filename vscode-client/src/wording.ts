/** Keeps a corpus's text from becoming an icon in a list or the status bar. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "$\u200b(");
}

/** Keeps a corpus's text from becoming a link in a notification. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

export function grouped(count: number): string {
  return count.toLocaleString("en-US");
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A query's error goes on to quote the query, which a one-line widget cannot lay out. */
export function headlineOf(error: unknown): string {
  return messageOf(error).replace(/\n.*/s, "");
}
