// Finding the `slotwise` program: the setting, then the selected Python environment, then PATH.

import { PVSC_EXTENSION_ID, PythonExtension } from "@vscode/python-extension";
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { messageOf } from "./wording";

export interface Program {
  command: string;
  args: string[];
}

/** The Python extension, if it may be asked: an environment can belong to the workspace, so it needs trust. */
export async function pythonExtension(): Promise<PythonExtension | undefined> {
  const usable = vscode.workspace.isTrusted && vscode.extensions.getExtension(PVSC_EXTENSION_ID);
  return usable ? PythonExtension.api().catch(() => undefined) : undefined;
}

/** The first candidate that runs. If there is none, the error says what to do. */
export async function findProgram(log: vscode.LogOutputChannel): Promise<Program> {
  const configured = configuredPath();
  for await (const program of configured ? [{ command: configured, args: [] }] : candidates()) {
    const shown = [program.command, ...program.args].join(" ");
    try {
      log.info(`Using ${await versionOf(program)}: ${shown}`);
      return program;
    } catch (error) {
      log.info(`Cannot use ${shown}: ${messageOf(error).trim()}`);
    }
  }
  throw new Error(
    configured
      ? `Slotwise cannot run ${configured}. Correct the setting slotwise.serverPath.`
      : "Slotwise cannot find its server. Run `pip install .` in the Slotwise repository, then select that Python " +
          "environment, put `slotwise` on PATH, or set slotwise.serverPath.",
  );
}

/** In Restricted Mode, VS Code leaves out a value that the workspace gives. */
function configuredPath(): string | undefined {
  const setting = vscode.workspace.getConfiguration("slotwise").get("serverPath", "").trim();
  const expanded = setting.replace(/^~(?=[/\\])/, homedir);
  if (path.isAbsolute(expanded) || path.basename(expanded) === expanded) {
    return expanded;
  }
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  return folder && vscode.workspace.isTrusted
    ? path.join(folder, expanded.replace("${workspaceFolder}", ""))
    : undefined;
}

async function* candidates(): AsyncGenerator<Program> {
  const environments = (await pythonExtension())?.environments;
  const selected = environments?.getActiveEnvironmentPath(vscode.workspace.workspaceFolders?.[0]);
  const python = selected && (await environments?.resolveEnvironment(selected))?.executable.uri;
  if (python) {
    // With -P, no module in the working folder can stand in for ours.
    yield { command: python.fsPath, args: ["-P", "-m", "slotwise"] };
  }
  yield { command: "slotwise", args: [] };
}

async function versionOf({ command, args }: Program): Promise<string> {
  const { stdout } = await promisify(execFile)(command, [...args, "--version"], { cwd: homedir(), timeout: 60_000 });
  if (!stdout.startsWith("slotwise ")) {
    throw new Error("it is not Slotwise");
  }
  return stdout.trim();
}
