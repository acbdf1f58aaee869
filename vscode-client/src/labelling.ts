import { livePick, type Choice } from "./livePick";
import type { Selection } from "./protocol";
import { showDone, type Server } from "./server";
import { withoutIcons } from "./wording";

/** Offers the corpus's slot labels or intents, likeliest first, and whatever is typed as a new one. */
export async function pickLabel(server: Server, selection: Selection, everywhere = false): Promise<void> {
  const { text, labels } = await server.run("labels", selection);

  const choice = (label: string, detail: string): Choice => ({
    label: withoutIcons(label),
    description: withoutIcons(detail),
    choose: async () => showDone(await server.run("label", { ...selection, label, everywhere })),
  });

  await livePick({
    title: `${selection.kind === "intent" ? "The intent of" : "Label"} “${text}”${everywhere ? " everywhere" : ""}`,
    placeholder: "Choose one, or type a new name",
    choicesFor: (typed) => {
      const exact = labels.filter(({ label }) => label === typed);
      const partial = labels.filter(
        ({ label }) => label !== typed && label.toLowerCase().includes(typed.toLowerCase()),
      );
      const known = [...exact, ...partial].map(({ label, detail }) => choice(label, detail));
      return typed && !exact.length ? [...known, choice(typed, "new label")] : known;
    },
  });
}
