import type { ReactNode } from "react";
import type { DialogProps } from "../feature";
import { COMMANDS, SHORTCUTS } from "../features";
import { Dialog, Shortcut } from "../components";
import "./help.css";

export default function ShortcutsSheet({ onClose }: DialogProps): ReactNode {
  const globalShortcuts = COMMANDS.flatMap(({ title, shortcut }) =>
    shortcut ? [[title, shortcut] as const] : [],
  );
  const groups = [{ where: "Anywhere", keys: Object.fromEntries(globalShortcuts) }, ...SHORTCUTS];
  return (
    <Dialog title="Keyboard shortcuts" size="large" onClose={onClose}>
      <div className="shortcuts" tabIndex={0}>
        {groups.map(({ where, keys }) => (
          <section key={where}>
            <h3 className="caption">{where}</h3>
            <dl>
              {Object.entries(keys).map(([title, shortcut]) => (
                <div key={title} className="row">
                  <dt className="grow">{title}</dt>
                  <dd>
                    <Shortcut keys={shortcut} />
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
