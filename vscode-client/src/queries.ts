// Run Query: a box with the history, and the first matches of what is typed.

import * as vscode from "vscode";
import { activeScope, openCommand, placeOf } from "./documents";
import { livePick, type Choice } from "./livePick";
import type { Query } from "./protocol";
import { resultsOf, type ResultsView } from "./resultsView";
import type { Server } from "./server";
import { counted, withoutIcons } from "./wording";

const HISTORY_KEY = "queryHistory";
const HISTORY_LENGTH = 50;
const LIVE_MATCHES = 50;

export async function runQuery(server: Server, view: ResultsView, memory: vscode.Memento): Promise<void> {
  const scope = activeScope();
  const history = memory.get<string[]>(HISTORY_KEY, []);

  async function list(query: Query): Promise<void> {
    await view.show(query);
    const others = history.filter((earlier) => earlier !== query.query);
    await memory.update(HISTORY_KEY, [query.query, ...others].slice(0, HISTORY_LENGTH));
  }

  async function matchesOf(query: Query, token: vscode.CancellationToken): Promise<Choice[]> {
    const found = await server.run("query", { ...query, limit: LIVE_MATCHES }, token);
    return [
      {
        label: `$(search) ${counted(found.total, "sample")}`,
        description: "Press Enter to list them in the side bar",
        choose: () => list(query),
      },
      ...found.warnings.map((warning) => ({ label: `$(warning) ${withoutIcons(warning)}` })),
      ...resultsOf(found).map(({ location, preview }) => ({
        label: withoutIcons(preview.text),
        description: withoutIcons(placeOf(location)),
        choose: async () => {
          await list(query);
          const open = openCommand(location);
          await vscode.commands.executeCommand(open.command, ...(open.arguments as unknown[]));
        },
      })),
    ];
  }

  await livePick({
    title: "Run Query",
    placeholder: 'For example: "from { city * }" -> book',
    value: queryAtCursor(),
    choicesFor: (typed, token) =>
      typed
        ? matchesOf({ query: typed, ...scope }, token)
        : history.map((query) => ({ label: `$(history) ${withoutIcons(query)}`, fill: query })),
  });
}

/** The line in a query file, or else the selection as a phrase. */
function queryAtCursor(): string {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.languageId === "nluq") {
    return editor.document.lineAt(editor.selection.active).text.replace(/^#.*/, "");
  }
  const selected = editor?.selection.isSingleLine && editor.document.getText(editor.selection).trim();
  return selected ? `"${selected.replaceAll('"', '\\"')}"` : "";
}
