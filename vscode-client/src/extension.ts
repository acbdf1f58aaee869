import * as vscode from "vscode";
import { activeSelection, mayBeCorpus } from "./documents";
import { pickLabel } from "./labelling";
import { trainModel, tryUtterance } from "./model";
import { followOverview, renameEntry, type Row } from "./overview";
import { Pages } from "./pages";
import { pythonExtension } from "./program";
import type { Query, Selection, Suspect } from "./protocol";
import { runQuery } from "./queries";
import { ResultsView } from "./resultsView";
import { ReviewView } from "./reviewView";
import { reportErrors, Server, showDone } from "./server";
import { followStatus, showMenu } from "./statusItem";

const PROJECT_FILES = "**/{slotwise.toml,*.nlu,domain.yml}";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server());
  const results = new ResultsView(server);
  const review = new ReviewView(server);
  const pages = new Pages(server);

  // The language client registers the server's own commands, such as `slotwise.query`, so these have other names.
  const commands: Record<string, (argument: never) => unknown> = {
    runQuery: () => runQuery(server, results, context.workspaceState),
    showQuery: (query: Query) => results.show(query),
    showReport: (row?: Row) => pages.showReport(row),
    showStats: (row?: Row) => pages.showStats(row),
    pickLabel: (selection: Selection) => pickLabel(server, selection),
    labelSelection: () => pickLabel(server, activeSelection()),
    labelEverywhere: () => pickLabel(server, activeSelection(), true),
    setIntent: () => pickLabel(server, { ...activeSelection(), kind: "intent" }),
    removeSlot: () => server.run("label", { ...activeSelection(), label: null }).then(showDone),
    renameEntry: (row: Required<Row>) => renameEntry(server, row),
    acceptLineSuggestions: () => server.run("acceptSuggestions", activeSelection()).then(showDone),
    acceptFileSuggestions: () => server.run("acceptSuggestions", { uri: activeSelection().uri }).then(showDone),
    acceptFileFindings: () => server.run("accept", { uri: activeSelection().uri }).then(showDone),
    startAudit: () => review.startAudit(),
    stopAudit: () => server.run("cancelAudit", {}).then(showDone),
    acceptSuspect: (suspect?: Suspect) => review.decide("accept", suspect),
    keepSuspect: (suspect?: Suspect) => review.decide("keep", suspect),
    skipSuspect: (suspect?: Suspect) => review.decide("skip", suspect),
    trainModel: () => trainModel(server),
    tryUtterance: () => tryUtterance(server),
    showMenu,
    restart: () => server.restart(),
    showLog: () => server.log.show(),
  };

  context.subscriptions.push(
    results,
    review,
    pages,
    followStatus(server),
    followOverview(server),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`slotwise.${name}`, (argument: never) => reportErrors(() => run(argument))),
    ),
    startWhenNeeded(server),
    followEnvironment(server),
  );
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

/** Any YAML, JSON or text file activates the extension, but only a sign of a corpus starts Python. */
function startWhenNeeded(server: Server): vscode.Disposable {
  const consider = (document: vscode.TextDocument) => {
    if (server.status === "idle" && mayBeCorpus(document)) {
      server.start();
    }
  };
  vscode.workspace.textDocuments.forEach(consider);
  void vscode.workspace.findFiles(PROJECT_FILES, "**/node_modules", 1).then((found) => found.length && server.start());
  return vscode.workspace.onDidOpenTextDocument(consider);
}

/** Restarts the server when another program may be the right one. */
function followEnvironment(server: Server): vscode.Disposable {
  const restart = () => server.status !== "idle" && server.restart();
  let python: vscode.Disposable | undefined;
  const followPython = async () => {
    python = (await pythonExtension())?.environments.onDidChangeActiveEnvironmentPath(restart);
  };
  const started = server.onDidChangeStatus(() => {
    started.dispose();
    void followPython();
  });
  return vscode.Disposable.from(
    { dispose: () => void python?.dispose() },
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.status !== "idle" && followPython().then(restart)),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration("slotwise.serverPath") && restart(),
    ),
  );
}
