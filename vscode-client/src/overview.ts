// The corpora that the server knows: the side bar's intents and slots, and where the labelling keys work.

import { isDeepStrictEqual } from "node:util";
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
  /** The corpus that was last in the editor comes first, and is the one that starts unfolded. */
  let corpora: Corpus[] = [];

  /** A redraw flashes a progress bar, so the views get one only when they would differ. */
  function show(next: Corpus[]): void {
    const path = vscode.window.activeTextEditor?.document.uri.fsPath;
    const active = next.find((corpus) => path && pathsOf(corpus).includes(path))?.id ?? corpora[0]?.id;
    const ordered = next.toSorted((a, b) => Number(b.id === active) - Number(a.id === active));
    if (!isDeepStrictEqual(ordered, corpora)) {
      corpora = ordered;
      changed.fire();
    }
  }

  async function refresh(): Promise<void> {
    show((await server.run("overview", {}).catch(() => undefined))?.corpora ?? []);
    await vscode.commands.executeCommand("setContext", "slotwise.files", corpora.flatMap(pathsOf));
  }

  function view(kind: Kind): vscode.Disposable {
    const entriesOf = (corpus: Corpus) => corpus[`${kind}s`].map((entry) => ({ corpus, kind, entry }));
    return vscode.window.registerTreeDataProvider<Row>(`slotwise.${kind}s`, {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => (row.entry ? entryItem(row, row.entry) : corpusItem(row.corpus, row.corpus === corpora[0])),
      getChildren: (parent) => {
        server.start();
        if (parent || corpora.length === 1) {
          return (parent ? [parent.corpus] : corpora).flatMap(entriesOf);
        }
        return corpora.filter((corpus) => corpus[`${kind}s`].length).map((corpus) => ({ corpus, kind }));
      },
    });
  }

  return vscode.Disposable.from(
    view("intent"),
    view("slot"),
    server.onDidChangeSamples(throttled(refresh)),
    vscode.window.onDidChangeActiveTextEditor(() => show(corpora)),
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

function pathsOf(corpus: Corpus): string[] {
  return corpus.files.map((uri) => vscode.Uri.parse(uri).fsPath);
}

function corpusItem(corpus: Corpus, isCurrent: boolean): vscode.TreeItem {
  const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  return {
    // VS Code remembers by id whether a row is unfolded.
    id: JSON.stringify([corpus.id, isCurrent]),
    label: corpus.name,
    description: counted(corpus.samples, "sample"),
    contextValue: "slotwise.corpus",
    collapsibleState: isCurrent ? Expanded : Collapsed,
  };
}

function entryItem({ corpus, kind }: Row, entry: Entry): vscode.TreeItem {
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
