// The report and the statistics, which the server writes whole.

import * as vscode from "vscode";
import { activeScope } from "./documents";
import type { Row } from "./overview";
import type { Server } from "./server";

const STATS_SCHEME = "slotwise-stats";
const POLICY = `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">`;

export class Pages implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(STATS_SCHEME, this);
  private readonly markdown = new Map<string, string>();
  private report?: vscode.WebviewPanel;

  constructor(private readonly server: Server) {}

  async showReport(row?: Row): Promise<void> {
    const progress = { location: vscode.ProgressLocation.Window, title: "Writing the report" };
    const { title, html } = await vscode.window.withProgress(progress, () => this.server.run("report", scopeOf(row)));
    if (!this.report) {
      const options = { enableFindWidget: true, localResourceRoots: [] };
      this.report = vscode.window.createWebviewPanel("slotwise.report", title, vscode.ViewColumn.Active, options);
      this.report.onDidDispose(() => (this.report = undefined));
    }
    this.report.title = `Report: ${title}`;
    this.report.webview.html = html.replace("<head>", `<head>${POLICY}`);
    this.report.reveal();
  }

  async showStats(row?: Row): Promise<void> {
    const subject = row?.entry && { [row.kind]: row.entry.name };
    const { title, markdown } = await this.server.run("stats", { ...scopeOf(row), ...subject });
    const uri = vscode.Uri.from({ scheme: STATS_SCHEME, path: `/${title.replaceAll("/", "∕")}` });
    this.markdown.set(uri.path, markdown);
    this.changed.fire(uri);
    await vscode.commands.executeCommand("markdown.showPreviewToSide", uri);
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.markdown.get(uri.path) ?? "Run **Slotwise: Show Statistics** to measure the corpus again.";
  }

  dispose(): void {
    this.registration.dispose();
    this.report?.dispose();
  }
}

function scopeOf(row?: Row) {
  return row?.corpus ? { corpus: row.corpus.id } : activeScope();
}
