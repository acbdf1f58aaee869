// The language server's life, and typed access to its commands.

import { homedir } from "node:os";
import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, RevealOutputChannelOn, State } from "vscode-languageclient/node";
import { DOCUMENTS, formatOurLanguagesOnly, loadUnsavedTabs, missesUnsavedText, reportAllFiles } from "./documents";
import { findProgram, type Program } from "./program";
import type { Commands, Done, Status } from "./protocol";
import { headlineOf, messageOf, withoutIcons, withoutLinks } from "./wording";

const CLIENT_COMMANDS = ["slotwise.showQuery", "slotwise.pickLabel"];
const MESSAGE_MILLISECONDS = 6000;

export class Server {
  readonly log = vscode.window.createOutputChannel("Slotwise", { log: true });
  /** `idle` lasts until a corpus is opened or a command needs the server. */
  status: Status | "idle" | "starting" | "stopped" = "idle";

  private readonly statusChanged = new vscode.EventEmitter<void>();
  private readonly samplesChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeStatus = this.statusChanged.event;
  readonly onDidChangeSamples = this.samplesChanged.event;

  private client: Promise<LanguageClient | undefined> = Promise.resolve(undefined);

  start(): void {
    if (this.status === "idle") {
      this.restart();
    }
  }

  /** Restarts run one after another, and commands wait for the last. */
  restart(): void {
    this.setStatus("starting");
    this.client = this.stop()
      .then(async () => this.launch(await findProgram(this.log)))
      .catch((error: unknown) => {
        this.setStatus("stopped");
        void this.offerHelp(messageOf(error));
        return undefined;
      });
  }

  async stop(): Promise<void> {
    await (await this.client)?.dispose().catch((error: unknown) => this.log.warn(messageOf(error)));
  }

  async run<Name extends keyof Commands>(
    name: Name,
    argument: Commands[Name][0],
    token?: vscode.CancellationToken,
  ): Promise<Commands[Name][1]> {
    this.start();
    const client = await this.client;
    if (!client?.isRunning()) {
      throw new Error("The Slotwise server is not running. Run “Slotwise: Restart Server” to try again.");
    }
    const request = { command: `slotwise.${name}`, arguments: [argument] };
    return (await client.sendRequest(ExecuteCommandRequest.type, request, token)) as Commands[Name][1];
  }

  private async launch({ command, args }: Program): Promise<LanguageClient> {
    const client = new LanguageClient(
      "slotwise",
      "Slotwise",
      // The working folder is searched for programs on Windows, so it must not be the workspace.
      { command, args: [...args, "server"], options: { cwd: homedir() } },
      {
        documentSelector: DOCUMENTS,
        synchronize: { configurationSection: "slotwise" },
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions: () => ({
          settings: vscode.workspace.getConfiguration("slotwise"),
          commands: CLIENT_COMMANDS,
          trusted: vscode.workspace.isTrusted,
          checksEdits: true,
        }),
        initializationFailedHandler: () => false,
        middleware: {
          executeCommand: (name, given, next) => reportErrors(async () => showDone((await next(name, given)) as Done)),
          workspace: {
            handleApplyEdit: (params, next) =>
              missesUnsavedText(params.edit)
                ? { applied: false, failureReason: "a file changed meanwhile. Try again" }
                : next(params, new vscode.CancellationTokenSource().token),
          },
        },
      },
    );
    formatOurLanguagesOnly(client);
    reportAllFiles(client);
    client.onRequest("slotwise/sync", loadUnsavedTabs);
    client.onNotification("slotwise/status", (status: Status) => this.setStatus(status));
    client.onDidChangeState(({ newState }) => {
      if (newState !== State.Running) {
        this.setStatus(newState === State.Starting ? "starting" : "stopped");
      }
    });
    await client.start().catch((cause: unknown) => {
      throw new Error("The Slotwise server stopped as it started. Its log says why.", { cause });
    });
    return client;
  }

  private setStatus(status: Server["status"]): void {
    const revision = () => (typeof this.status === "object" ? this.status.revision : undefined);
    const before = revision();
    this.status = status;
    this.statusChanged.fire();
    if (revision() !== before) {
      this.samplesChanged.fire();
    }
  }

  private async offerHelp(message: string): Promise<void> {
    const actions: Record<string, () => unknown> = {
      "Try Again": () => this.restart(),
      "Open Settings": () => vscode.commands.executeCommand("workbench.action.openSettings", "slotwise.serverPath"),
      "Show Log": () => this.log.show(),
    };
    const chosen = await vscode.window.showErrorMessage(withoutLinks(message), ...Object.keys(actions));
    await actions[chosen ?? ""]?.();
  }
}

export function showDone(result: Done | null): void {
  if (result?.message) {
    vscode.window.setStatusBarMessage(withoutIcons(result.message), MESSAGE_MILLISECONDS);
  }
}

export async function reportErrors(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    void vscode.window.showErrorMessage(withoutLinks(headlineOf(error)));
  }
}
