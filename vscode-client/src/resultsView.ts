// The side bar's list of a query's matches. It follows edits to the corpus.

import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";
import { openCommand, placeOf } from "./documents";
import type { Matches, Preview, Query } from "./protocol";
import type { Server } from "./server";
import { throttled } from "./throttle";
import { counted, grouped, headlineOf } from "./wording";

const VIEW = "slotwise.results";
const CONTEXT_CHARACTERS = 14;

interface Result {
  location: Location;
  preview: Preview;
}

export function resultsOf({ matches, previews }: Matches): Result[] {
  return previews.map((preview, at) => ({ location: matches[at]!, preview }));
}

export class ResultsView implements vscode.TreeDataProvider<Result> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly tree = vscode.window.createTreeView(VIEW, { treeDataProvider: this });
  private query?: Query;
  private results: Result[] = [];

  constructor(private readonly server: Server) {
    const refresh = throttled(() => this.refresh());
    server.onDidChangeSamples(refresh);
    this.tree.onDidChangeVisibility(refresh);
  }

  async show(query: Query): Promise<void> {
    this.query = query;
    await vscode.commands.executeCommand("setContext", "slotwise.hasQuery", true);
    await this.load(query);
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  getChildren(parent?: Result): Result[] {
    return parent ? [] : this.results;
  }

  getTreeItem({ location, preview }: Result): vscode.TreeItem {
    return {
      label: excerpt(preview),
      description: placeOf(location),
      tooltip: `${preview.text}\n${placeOf(location)}`,
      command: openCommand(location),
    };
  }

  dispose(): void {
    this.tree.dispose();
  }

  private async refresh(): Promise<void> {
    if (this.query && this.tree.visible) {
      await this.load(this.query);
    }
  }

  private async load(query: Query): Promise<void> {
    const [results, summary] = await this.server.run("query", query).then(
      (found) => [resultsOf(found), summaryOf(found)] as const,
      (error: unknown) => [[] as Result[], headlineOf(error)] as const,
    );
    if (query === this.query) {
      this.tree.message = `${query.query}: ${summary}`;
      if (!isDeepStrictEqual(results, this.results)) {
        this.results = results;
        this.changed.fire();
      }
    }
  }
}

function summaryOf({ total, truncated, matches, warnings }: Matches): string {
  const shown = truncated ? `, the first ${grouped(matches.length)} shown` : "";
  return [`${counted(total, "sample")}${shown}.`, ...warnings].join(" ");
}

/** The side bar is narrow, so the line starts a word or two before its first match. */
function excerpt({ text, highlights }: Preview): vscode.TreeItemLabel {
  const cut = text.lastIndexOf(" ", (highlights[0]?.[0] ?? 0) - CONTEXT_CHARACTERS);
  if (cut <= 0) {
    return { label: text, highlights };
  }
  return { label: `…${text.slice(cut + 1)}`, highlights: highlights.map(([start, end]) => [start - cut, end - cut]) };
}
