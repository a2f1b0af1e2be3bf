import { Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button, filterSuggestions, Picker, Popover } from "../../components";

interface AddNameButtonProps {
  readonly label: string;
  readonly names: readonly string[];
  readonly onAdd: (name: string) => void;
}

/** A button that opens a searchable list of `names`. */
export function AddNameButton({ label, names, onAdd }: AddNameButtonProps): ReactNode {
  const [query, setQuery] = useState<string>();
  const suggestions = filterSuggestions(
    names.map((value) => ({ value })),
    query ?? "",
  );
  const handlePick = (name: string): void => {
    setQuery(undefined);
    onAdd(name);
  };
  return (
    <Popover
      label={label}
      trigger={<Button icon={Plus}>{label}</Button>}
      open={query !== undefined}
      onOpenChange={(isOpen) => setQuery(isOpen ? "" : undefined)}
    >
      <div className="capability-search">
        <Picker
          eager
          label={label}
          placeholder="Search"
          value={query ?? ""}
          suggestions={suggestions}
          onChange={setQuery}
          onPick={handlePick}
        />
      </div>
    </Popover>
  );
}
