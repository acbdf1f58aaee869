// The review queue, in the panel: an audit's suspects, each settled with one key.

import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";
import { activeScope, asRange, placeOf } from "./documents";
import type { Status, Suspect, Verdict } from "./protocol";
import { showDone, type Server } from "./server";
import { throttled } from "./throttle";

const VIEW = "slotwise.reviewQueue";
const NO_AUDIT: Status["audit"] = { state: "none", message: "", remaining: 0 };

export class ReviewView implements vscode.TreeDataProvider<Suspect> {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly tree = vscode.window.createTreeView(VIEW, { treeDataProvider: this });
  private audit = NO_AUDIT;
  private suspects: Suspect[] = [];
  private currentId?: number;
  private deciding = false;

  constructor(private readonly server: Server) {
    const refresh = throttled(() => this.refresh());
    server.onDidChangeSamples(refresh);
    server.onDidChangeStatus(() => {
      const audit = typeof server.status === "object" ? server.status.audit : NO_AUDIT;
      if (!isDeepStrictEqual(audit, this.audit)) {
        this.audit = audit;
        void vscode.commands.executeCommand("setContext", "slotwise.hasAudit", audit.state !== "none");
        void refresh();
      }
    });
    this.tree.onDidChangeSelection(({ selection: [suspect] }) => suspect && this.open(suspect));
  }

  async startAudit(): Promise<void> {
    showDone(await this.server.run("audit", activeScope()));
    await vscode.commands.executeCommand("setContext", "slotwise.hasAudit", true);
    await vscode.commands.executeCommand(`${VIEW}.focus`);
  }

  /** Settles a suspect and opens the next. A key that comes before the next is shown does nothing. */
  async decide(verdict: Verdict, suspect = this.current()): Promise<void> {
    if (!suspect || this.deciding) {
      return;
    }
    this.deciding = true;
    try {
      const at = this.suspects.findIndex(({ id }) => id === suspect.id);
      const queue = await this.server.run("review", { id: suspect.id, verdict });
      showDone(queue);
      this.show(queue.suspects);
      await this.select(queue.suspects[at] ?? queue.suspects[0]);
    } finally {
      this.deciding = false;
    }
  }

  getChildren(parent?: Suspect): Suspect[] {
    return parent ? [] : this.suspects;
  }

  getParent(): undefined {
    return undefined;
  }

  getTreeItem(suspect: Suspect): vscode.TreeItem {
    return {
      id: String(suspect.id),
      label: suspect.line,
      description: `${Math.round(100 * suspect.score)}% ${placeOf(suspect.location)}`,
      tooltip: explained(suspect),
    };
  }

  dispose(): void {
    this.tree.dispose();
  }

  private current(): Suspect | undefined {
    return this.suspects.find(({ id }) => id === this.currentId);
  }

  private async refresh(): Promise<void> {
    const queue = this.audit.state === "done" ? await this.server.run("review", {}).catch(() => undefined) : undefined;
    if (!this.deciding) {
      this.show(queue?.suspects ?? []);
    }
  }

  private show(suspects: Suspect[]): void {
    if (!isDeepStrictEqual(suspects, this.suspects)) {
      this.suspects = suspects;
      this.changed.fire();
    }
    const current = this.current();
    const hint = suspects.length
      ? " Select one, then press A to accept its suggestion, K to keep it or S to skip it."
      : "";
    this.tree.message = current ? explained(current) : this.audit.message + hint;
    this.tree.badge = { value: suspects.length, tooltip: "Samples left to review" };
  }

  private async select(suspect?: Suspect): Promise<void> {
    if (suspect) {
      await this.open(suspect);
      await this.tree.reveal(suspect, { focus: true });
    }
  }

  private async open({ id, location }: Suspect): Promise<void> {
    this.currentId = id;
    this.show(this.suspects);
    const options = { selection: asRange(location.range), preserveFocus: true };
    await vscode.window.showTextDocument(vscode.Uri.parse(location.uri), options);
  }
}

function explained({ reason, suggestion }: Suspect): string {
  return suggestion === null ? reason : `${reason}\nSuggested: ${suggestion}`;
}
