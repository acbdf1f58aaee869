// What the server adds to the Language Server Protocol. docs/language-server.md describes each field.

import type { Location, Range } from "vscode-languageclient/node";

export interface Scope {
  uri?: string;
  corpus?: string;
}

export interface Query extends Scope {
  query: string;
  limit?: number;
}

export interface Preview {
  text: string;
  highlights: [number, number][];
}

export interface Matches {
  total: number;
  truncated: boolean;
  matches: Location[];
  previews: Preview[];
  warnings: string[];
}

export interface Entry {
  name: string;
  count: number;
  query: string;
}

export interface Corpus {
  id: string;
  name: string;
  samples: number;
  files: string[];
  intents: Entry[];
  slots: Entry[];
}

export interface Selection {
  uri: string;
  range: Range;
  kind?: Kind;
}

export interface Status {
  loading: boolean;
  revision: number;
  corpora: number;
  samples: number;
  findings: Record<"error" | "warning" | "info" | "hint", number>;
  model: { state: "off" | "too-small" | "training" | "ready" | "failed"; message: string };
  audit: { state: "none" | "running" | "done" | "failed"; message: string; remaining: number };
}

export interface Suspect {
  id: number;
  location: Location;
  score: number;
  reason: string;
  line: string;
  suggestion: string | null;
}

export type Verdict = "accept" | "keep" | "skip";

export interface Tagged {
  line: string;
  sample: { intents: string[] };
  confidence: number;
  oov: string[];
  ood: string[];
}

export type Kind = "slot" | "intent";

export interface Done {
  message: string;
}

/** Each command's argument and result. */
export interface Commands {
  query: [Query, Matches];
  overview: [object, { corpora: Corpus[] }];
  stats: [Scope & Partial<Record<Kind, string>>, { title: string; markdown: string }];
  report: [Scope, { title: string; html: string }];
  labels: [Selection, { text: string; labels: { label: string; detail: string }[] }];
  label: [Selection & { label: string | null; everywhere?: boolean }, Done];
  rename: [Scope & { kind: Kind; old: string; new: string }, Done];
  accept: [{ uri: string }, Done];
  acceptSuggestions: [{ uri: string; range?: Range }, Done];
  audit: [Scope, Done];
  cancelAudit: [object, Done];
  review: [{ id?: number; verdict?: Verdict }, Done & { suspects: Suspect[] }];
  train: [Scope, Done];
  try: [Scope & { text: string }, Tagged];
}
