import * as vscode from "vscode";
import type { Status } from "./protocol";
import type { Server } from "./server";
import { counted } from "./wording";

const MODEL: Record<Status["model"]["state"], string> = {
  off: "",
  "too-small": " · too few to train a model",
  training: " · $(loading~spin) training",
  ready: " · model ready",
  failed: " · $(warning) model failed",
};

const MENU = [
  { label: "$(search) Run Query", command: "slotwise.runQuery" },
  { label: "$(warning) Show Findings", command: "workbench.actions.view.problems" },
  { label: "$(checklist) Audit Labels", command: "slotwise.startAudit" },
  { label: "$(info) Show Statistics", command: "slotwise.showStats" },
  { label: "$(graph) Show Report", command: "slotwise.showReport" },
  { label: "$(comment) Try an Utterance", command: "slotwise.tryUtterance" },
  { label: "$(play) Train Model", command: "slotwise.trainModel" },
  { label: "$(debug-restart) Restart Server", command: "slotwise.restart" },
  { label: "$(output) Show Log", command: "slotwise.showLog" },
];

export function followStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right, 100);
  item.name = "Slotwise";
  item.command = "slotwise.showMenu";

  const listener = server.onDidChangeStatus(() => {
    const stopped = server.status === "stopped";
    [item.text, item.tooltip] = describe(server.status);
    item.backgroundColor = stopped ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    item.show();
    void vscode.commands.executeCommand("setContext", "slotwise.stopped", stopped);
  });
  return vscode.Disposable.from(item, listener);
}

export async function showMenu(): Promise<void> {
  const chosen = await vscode.window.showQuickPick(MENU, { title: "Slotwise" });
  if (chosen) {
    await vscode.commands.executeCommand(chosen.command);
  }
}

function describe(status: Server["status"]): [text: string, tooltip: string] {
  if (status === "stopped") {
    return ["$(error) Slotwise", "The server is not running."];
  }
  if (typeof status === "string" || status.loading) {
    return ["$(loading~spin) Slotwise", "Reading the corpora."];
  }
  const { samples, corpora, findings, model } = status;
  const size = counted(samples, "sample");
  const lines = [
    `Slotwise: ${size} in ${corpora === 1 ? "1 corpus" : `${corpora} corpora`}.`,
    `${counted(findings.error, "error")}, ${counted(findings.warning, "warning")}, ${counted(findings.info + findings.hint, "note")}.`,
    model.message,
  ];
  return [`$(tag) ${size}${MODEL[model.state]}`, lines.join("\n").trim()];
}
