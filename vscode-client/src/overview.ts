// The corpora that the server knows: the side bar's intents and slots, and where the labelling keys work.

import * as vscode from "vscode";
import type { Corpus, Entry, Kind, Query } from "./protocol";
import { showDone, type Server } from "./server";
import { throttled } from "./throttle";
import { counted, grouped } from "./wording";

/** A row of the side bar: a corpus, or one of its intents or slots. */
export interface Row {
  corpus: Corpus;
  kind: Kind;
  entry?: Entry;
}

export function followOverview(server: Server): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  let corpora: Corpus[] = [];
  let files = new Set<string>();

  function markActiveEditor(): void {
    const document = vscode.window.activeTextEditor?.document;
    const inCorpus = document && (document.languageId === "nlu" || files.has(document.uri.toString()));
    void vscode.commands.executeCommand("setContext", "slotwise.inCorpus", inCorpus);
  }

  async function refresh(): Promise<void> {
    corpora = (await server.run("overview", {}).catch(() => undefined))?.corpora ?? [];
    files = new Set(corpora.flatMap((corpus) => corpus.files.map((uri) => vscode.Uri.parse(uri).toString())));
    markActiveEditor();
    changed.fire();
  }

  function view(kind: Kind): vscode.Disposable {
    const entriesOf = (corpus: Corpus) => corpus[`${kind}s`].map((entry) => ({ corpus, kind, entry }));
    return vscode.window.registerTreeDataProvider<Row>(`slotwise.${kind}s`, {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => treeItem(row, corpora.length),
      getChildren: (parent) => {
        server.start();
        if (parent) {
          return entriesOf(parent.corpus);
        }
        return corpora.length === 1 ? corpora.flatMap(entriesOf) : corpora.map((corpus) => ({ corpus, kind }));
      },
    });
  }

  markActiveEditor();
  return vscode.Disposable.from(
    view("intent"),
    view("slot"),
    server.onDidChangeSamples(throttled(refresh)),
    vscode.window.onDidChangeActiveTextEditor(markActiveEditor),
  );
}

export async function renameEntry(server: Server, { corpus, kind, entry }: Required<Row>): Promise<void> {
  const taken = new Set(corpus[`${kind}s`].map(({ name }) => name).filter((name) => name !== entry.name));
  const merging = { message: `This merges the two ${kind}s.`, severity: vscode.InputBoxValidationSeverity.Warning };
  const typed = await vscode.window.showInputBox({
    title: `Rename the ${kind} ${entry.name}`,
    value: entry.name,
    validateInput: (name) => (taken.has(name.trim()) ? merging : undefined),
  });
  const name = typed?.trim();
  if (name && name !== entry.name) {
    showDone(await server.run("rename", { corpus: corpus.id, kind, old: entry.name, new: name }));
  }
}

function treeItem({ corpus, kind, entry }: Row, corpora: number): vscode.TreeItem {
  if (!entry) {
    const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    return {
      id: corpus.id,
      label: corpus.name,
      description: counted(corpus.samples, "sample"),
      contextValue: "slotwise.corpus",
      collapsibleState: corpora > 2 ? Collapsed : Expanded,
    };
  }
  const query: Query = { query: entry.query, corpus: corpus.id };
  return {
    id: JSON.stringify([corpus.id, entry.name]),
    label: entry.name,
    description: grouped(entry.count),
    iconPath: new vscode.ThemeIcon(kind === "slot" ? "symbol-class" : "symbol-function"),
    contextValue: "slotwise.entry",
    command: { title: "List the Samples", command: "slotwise.showQuery", arguments: [query] },
  };
}
