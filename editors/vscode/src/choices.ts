// The targets and the variant that the user picks over the configured ones. They last across reloads and restarts.
import * as vscode from "vscode";
import type { Status } from "./protocol";
import type { Server } from "./server";

interface Chosen {
  targets: string[];
  variant: string | null;
}

const NOTHING: Chosen = { targets: [], variant: null };
const KEY = "chosen";

export class Choices {
  private readonly changes = new vscode.EventEmitter<void>();
  readonly onChanged = this.changes.event;

  constructor(private readonly server: Server, private readonly memory: vscode.Memento) {}

  get areMade(): boolean {
    return this.chosen.targets.length > 0 || this.chosen.variant !== null;
  }

  private get chosen(): Chosen {
    return this.memory.get(KEY, NOTHING);
  }

  async send(): Promise<void> {
    const { targets, variant } = this.chosen;
    await Promise.all([this.server.tell("setTargets", { targets }), this.server.tell("setVariant", { variant })]);
    this.changes.fire();
  }

  forget(): Promise<void> {
    return this.choose(NOTHING);
  }

  async pickAny(status: Status): Promise<void> {
    const menu = [{ label: "Targets", description: status.targets.join(", "), pick: () => this.pickTargets(status) }];
    if (status.availableVariants.length > 0) {
      menu.push({ label: "Variant", description: status.variant ?? "", pick: () => this.pickVariant(status) });
    }
    if (this.areMade) {
      menu.push({ label: "Back to the Configuration", description: "forget what was picked here", pick: () => this.forget() });
    }
    await (menu.length > 1 ? await vscode.window.showQuickPick(menu) : menu[0])?.pick();
  }

  async pickTargets(status: Status): Promise<void> {
    const items = status.availableTargets.map((label) => ({ label, picked: status.targets.includes(label) }));
    const placeHolder = "The targets to check; none goes back to the configured ones";
    const picked = (await vscode.window.showQuickPick(items, { canPickMany: true, placeHolder }))?.map((item) => item.label);
    // Confirming what is there must not pin it against later changes of the configuration.
    const isSame = picked?.length === status.targets.length && picked.every((target) => status.targets.includes(target));
    if (picked && !isSame) {
      await this.choose({ targets: picked.length > 0 ? [...picked, ...status.otherTargets] : [] });
    }
  }

  async pickVariant(status: Status): Promise<void> {
    if (status.availableVariants.length === 0) {
      void vscode.window.showInformationMessage("This shader has no variants. Name them in stagelight.toml, under [variants].");
      return;
    }
    const items = status.availableVariants.map((variant) => ({ label: withoutIcons(variant), variant }));
    const picked = await vscode.window.showQuickPick(items, { placeHolder: "The variant to show" });
    if (picked && picked.variant !== status.variant) {
      await this.choose({ variant: picked.variant });
    }
  }

  private async choose(change: Partial<Chosen>): Promise<void> {
    await this.memory.update(KEY, { ...this.chosen, ...change });
    await this.send();
  }
}

/** `$(name)` in a variant's name would draw an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}
