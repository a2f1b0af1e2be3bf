import { Tabs as RadixTabs } from "radix-ui";
import type { ReactNode } from "react";

interface TabsProps<T extends string> {
  readonly label: string;
  readonly tabs: readonly { value: T; label?: string; count?: number }[];
  readonly value: T;
  readonly onChange: (value: T) => void;
  /** Controls at the end of the tab bar. */
  readonly actions?: ReactNode;
  /** The selected tab's content. */
  readonly children: ReactNode;
}

/** A tab bar above one panel. Fills its parent. */
export function Tabs<T extends string>(props: TabsProps<T>): ReactNode {
  const { label, tabs, value, onChange, actions, children } = props;
  return (
    <RadixTabs.Root
      className="pane"
      value={value}
      onValueChange={(newValue) => onChange(newValue as T)}
    >
      <div className="tabs-bar">
        <RadixTabs.List className="tabs" aria-label={label}>
          {tabs.map((tab) => (
            <RadixTabs.Trigger key={tab.value} value={tab.value} className="tab">
              {tab.label ?? tab.value}
              {Boolean(tab.count) && (
                <span className="tab-count">{tab.count?.toLocaleString("en")}</span>
              )}
            </RadixTabs.Trigger>
          ))}
        </RadixTabs.List>
        {actions}
      </div>
      <RadixTabs.Content value={value} className="grow" tabIndex={-1} aria-labelledby={undefined}>
        {children}
      </RadixTabs.Content>
    </RadixTabs.Root>
  );
}
