// Which documents the server hears of, and how they are named to it.

import * as vscode from "vscode";
import {
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  DidSaveTextDocumentNotification,
  DocumentFormattingRequest,
  DocumentRangeFormattingRequest,
  type DocumentSelector,
  type LanguageClient,
  type Location,
  type Range,
  type StaticFeature,
  TextDocumentEdit,
  type WorkspaceEdit,
} from "vscode-languageclient/node";
import type { Scope, Selection } from "./protocol";

const OUR_LANGUAGES = ["nlu", "nluq"];
const HOST_LANGUAGES = ["yaml", "json", "jsonl", "csv", "tsv", "markdown", "plaintext"];

export const DOCUMENTS = [
  ...OUR_LANGUAGES.map((language) => ({ language, scheme: "untitled" })),
  ...[...OUR_LANGUAGES, ...HOST_LANGUAGES].map((language) => ({ language, scheme: "file" })),
  // Other extensions give these their own languages.
  { pattern: "**/*.{yml,yaml,jsonl,ndjson,csv,tsv,lu,bio,bioes,conll,conllu,iob,iob2}", scheme: "file" },
];

const CORPUS_NAME = /\.(bio|bioes|conllu?|iob2?|lu)$|\/seq\.(in|out)$/i;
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
  useSelector(client.getFeature(DocumentFormattingRequest.method), OUR_LANGUAGES);
  useSelector(client.getFeature(DocumentRangeFormattingRequest.method), OUR_LANGUAGES);
}

/** An edit may reach settings, a domain or any file that they name, whichever language an extension has given it. */
export function reportAllFiles(client: LanguageClient): void {
  const selector = [...DOCUMENTS, { scheme: "file" }];
  useSelector(client.getFeature(DidOpenTextDocumentNotification.method), selector);
  useSelector(client.getFeature(DidChangeTextDocumentNotification.method), selector);
  useSelector(client.getFeature(DidSaveTextDocumentNotification.method), selector);
  useSelector(client.getFeature(DidCloseTextDocumentNotification.method), selector);
}

/** After a restart, VS Code loads the unsaved text of a tab only when that is shown or edited. */
export async function loadUnsavedTabs(): Promise<void> {
  for (const { input, isDirty } of vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs)) {
    if (isDirty && input instanceof vscode.TabInputText) {
      await vscode.workspace.openTextDocument(input.uri);
    }
  }
}

/** Whether an edit was worked out on the file of a document that has unsaved changes. The client checks versions. */
export function missesUnsavedText({ documentChanges }: WorkspaceEdit): boolean {
  const unsaved = vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty).map(({ uri }) => uri.toString());
  return (documentChanges ?? [])
    .filter((change) => TextDocumentEdit.is(change))
    .some(
      ({ textDocument: { uri, version } }) => version === null && unsaved.includes(vscode.Uri.parse(uri).toString()),
    );
}

function useSelector(feature: Pick<StaticFeature, "initialize">, selector: DocumentSelector): void {
  const initialize = feature.initialize.bind(feature);
  feature.initialize = (capabilities) => initialize(capabilities, selector);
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
