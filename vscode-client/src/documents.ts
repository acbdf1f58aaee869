// Which documents the server hears of, and how they are named to it.

import * as vscode from "vscode";
import {
  DocumentFormattingRequest,
  DocumentRangeFormattingRequest,
  type LanguageClient,
  type Location,
  type Range,
} from "vscode-languageclient/node";
import type { Scope, Selection } from "./protocol";

const OUR_LANGUAGES = ["nlu", "nluq"];
const HOST_LANGUAGES = ["yaml", "json", "jsonl", "csv", "tsv", "markdown", "plaintext"];

export const DOCUMENTS = [
  ...OUR_LANGUAGES.map((language) => ({ language, scheme: "untitled" })),
  ...[...OUR_LANGUAGES, ...HOST_LANGUAGES].map((language) => ({ language, scheme: "file" })),
  // Other extensions give these their own languages.
  { pattern: "**/*.{yml,yaml,jsonl,ndjson,csv,tsv,lu,bio,conll}", scheme: "file" },
];

const CORPUS_NAME = /\.(bio|conll|iob2?|lu)$|\/seq\.(in|out)$/i;
const CORPUS_HEAD = /\b(intents?|utt|utterances?|entities|slots|ner_tags)["':,;\t]|^"?text"?[,;\t]|(^|\s)B-\w/im;

/** Whether a document is reason to start the server, which then decides what is a corpus. */
export function mayBeCorpus(document: vscode.TextDocument): boolean {
  return (
    vscode.languages.match(DOCUMENTS, document) > 0 &&
    (OUR_LANGUAGES.includes(document.languageId) ||
      CORPUS_NAME.test(document.uri.path) ||
      CORPUS_HEAD.test(document.getText(new vscode.Range(0, 0, 60, 0))))
  );
}

/** A second formatter for YAML or JSON would make VS Code ask which one to use. */
export function formatOurLanguagesOnly(client: LanguageClient): void {
  const whole = client.getFeature(DocumentFormattingRequest.method);
  const ranges = client.getFeature(DocumentRangeFormattingRequest.method);
  for (const feature of [whole, ranges]) {
    const initialize = feature.initialize.bind(feature);
    feature.initialize = (capabilities) => initialize(capabilities, OUR_LANGUAGES);
  }
}

export function activeScope(): Scope {
  return { uri: vscode.window.activeTextEditor?.document.uri.toString() };
}

export function activeSelection(): Selection {
  const editor = vscode.window.activeTextEditor;
  if (!editor) {
    throw new Error("Open a corpus file first.");
  }
  const plain = ({ line, character }: vscode.Position) => ({ line, character });
  const { start, end } = editor.selection;
  return { uri: editor.document.uri.toString(), range: { start: plain(start), end: plain(end) } };
}

export function openCommand({ uri, range }: Location): vscode.Command {
  return { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(uri), { selection: asRange(range) }] };
}

export function placeOf({ uri, range }: Location): string {
  return `${vscode.workspace.asRelativePath(vscode.Uri.parse(uri))}:${range.start.line + 1}`;
}

export function asRange({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}
