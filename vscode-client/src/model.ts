import * as vscode from "vscode";
import { activeScope } from "./documents";
import { livePick, type Choice } from "./livePick";
import { showDone, type Server } from "./server";
import { withoutIcons } from "./wording";

export async function trainModel(server: Server): Promise<void> {
  showDone(await server.run("train", activeScope()));
}

/** Shows the model's annotation of a sentence as it is typed. */
export async function tryUtterance(server: Server): Promise<void> {
  const scope = activeScope();

  async function annotate(text: string, token: vscode.CancellationToken): Promise<Choice[]> {
    const { line, sample, confidence, oov, ood } = await server.run("try", { text, ...scope }, token);
    const notes = [
      // A long line is cut off before its intents.
      `${[...sample.intents, `${Math.round(100 * confidence)}% sure`].join(", ")}.`,
      oov.length ? `Words not in the training data: ${oov.join(", ")}.` : "",
      ood.length ? `Patterns not in the training data: ${ood.join("; ")}.` : "",
      "Press Enter to copy the line.",
    ];
    const copy = async () => {
      await vscode.env.clipboard.writeText(line);
      showDone({ message: "Copied the annotated line." });
    };
    return [{ label: withoutIcons(line), detail: withoutIcons(notes.filter(Boolean).join(" ")), choose: copy }];
  }

  await livePick({
    title: "Try an Utterance",
    placeholder: "Type a sentence to see how the model annotates it",
    choicesFor: (text, token) => (text ? annotate(text, token) : []),
  });
}
