import * as vscode from "vscode";
import { headlineOf, withoutIcons } from "./wording";

export interface Choice extends vscode.QuickPickItem {
  choose?: () => unknown;
  /** What choosing puts in the box, which stays open. */
  fill?: string;
}

interface LivePick {
  title: string;
  placeholder: string;
  value?: string;
  choicesFor: (typed: string, token: vscode.CancellationToken) => Choice[] | Promise<Choice[]>;
}

/** An input box whose list is computed again on each key. Resolves when the user has chosen or left. */
export async function livePick({ title, placeholder, value = "", choicesFor }: LivePick): Promise<void> {
  // VS Code would otherwise reorder the choices by their likeness to the input.
  const box = Object.assign(vscode.window.createQuickPick<Choice>(), { title, placeholder, value, sortByLabel: false });
  let request = new vscode.CancellationTokenSource();

  async function update(): Promise<Choice[]> {
    request.cancel();
    const { token } = (request = new vscode.CancellationTokenSource());
    box.busy = true;
    let choices: Choice[];
    try {
      choices = await choicesFor(box.value.trim(), token);
    } catch (error) {
      choices = [{ label: `$(error) ${withoutIcons(headlineOf(error))}` }];
    }
    if (!token.isCancellationRequested) {
      box.items = choices.map((choice) => ({ ...choice, alwaysShow: true }));
      box.busy = false;
    }
    return choices;
  }

  let latest = update();
  const chosen = await new Promise<Choice | undefined>((resolve) => {
    box.onDidChangeValue(() => (latest = update()));
    box.onDidAccept(async () => {
      // Enter can come before the answer to the last key.
      const choice = box.busy ? (await latest)[0] : box.selectedItems[0];
      if (choice?.choose) {
        resolve(choice);
      } else if (choice?.fill) {
        box.value = choice.fill;
      }
    });
    box.onDidHide(() => resolve(undefined));
    box.show();
  });
  request.cancel();
  box.dispose();
  await chosen?.choose?.();
}
