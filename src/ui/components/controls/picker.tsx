import { useCombobox } from "downshift";
import { Search } from "lucide-react";
import { Popover } from "radix-ui";
import { useState, type ReactNode } from "react";
import { useFieldControl } from "./field";

export interface PickerSuggestion {
  readonly value: string;
  readonly detail?: string;
}

const MAX_SUGGESTIONS = 50;

/** Returns up to `MAX_SUGGESTIONS` suggestions that contain `text`, ignoring case. */
export function filterSuggestions(
  suggestions: readonly PickerSuggestion[],
  text: string,
): PickerSuggestion[] {
  const lowerCaseQuery = text.toLowerCase();
  return suggestions
    .filter(({ value, detail = "" }) => `${value} ${detail}`.toLowerCase().includes(lowerCaseQuery))
    .slice(0, MAX_SUGGESTIONS);
}

interface PickerProps {
  /** The input's text. */
  readonly value: string;
  readonly onChange: (text: string) => void;
  /** The suggestions for `value`; see `filterSuggestions`. */
  readonly suggestions: readonly PickerSuggestion[];
  /** Called when a suggestion is selected. Default: `onChange`. */
  readonly onPick?: (value: string) => void;
  /** A description of `value`, displayed beside it. */
  readonly detail?: string;
  readonly placeholder?: string;
  /** If set, the list is initially open, and Enter selects the first suggestion. */
  readonly eager?: boolean;
  /** The accessible name, when used outside a `Field`. */
  readonly label?: string;
}

/** A combobox: a text input with a list of suggestions. */
export function Picker(props: PickerProps): ReactNode {
  const {
    value,
    onChange,
    suggestions,
    onPick = onChange,
    detail,
    placeholder,
    label,
    eager,
  } = props;
  const controlAttributes = useFieldControl();
  const [isTyping, setTyping] = useState(false);
  const combobox = useCombobox({
    items: [...suggestions],
    inputValue: value,
    inputId: controlAttributes.id,
    selectedItem: null,
    initialIsOpen: eager,
    defaultHighlightedIndex: eager ? 0 : -1,
    // On blur, retain the typed text instead of selecting the highlighted suggestion.
    stateReducer: (_, { type, changes }) =>
      type === useCombobox.stateChangeTypes.InputBlur
        ? { ...changes, selectedItem: null }
        : changes,
    itemToString: (item) => item?.value ?? "",
    onSelectedItemChange: ({ selectedItem }) => selectedItem && onPick(selectedItem.value),
  });
  const menuProps = combobox.getMenuProps(
    { "aria-label": "Suggestions" },
    { suppressRefError: true },
  );
  // Close the list once the typed text exactly matches a suggestion.
  const hasExactMatch =
    isTyping && !eager && suggestions.some((suggestion) => suggestion.value === value);
  const isOpen = combobox.isOpen && suggestions.length > 0 && !hasExactMatch;
  const inputProps = combobox.getInputProps({
    "aria-expanded": isOpen,
    onChange(event) {
      setTyping(true);
      onChange(event.currentTarget.value);
    },
    onClick: () => setTyping(false),
    onKeyDown(event) {
      if (event.key === "ArrowDown") setTyping(false);
      // When the list is closed, let Enter submit the form.
      if (event.key === "Enter" && !isOpen) Object.assign(event, { preventDownshiftDefault: true });
    },
  });
  const preventAutoFocus = (event: Event): void => event.preventDefault();
  return (
    <Popover.Root open={isOpen}>
      <Popover.Anchor className="picker control">
        <input
          {...inputProps}
          {...controlAttributes}
          aria-labelledby={undefined}
          aria-label={label}
          placeholder={placeholder}
          spellCheck={false}
        />
        {detail && <span className="muted truncate">{detail}</span>}
        <Search />
      </Popover.Anchor>
      <Popover.Portal>
        <Popover.Content
          asChild
          align="start"
          sideOffset={4}
          onOpenAutoFocus={preventAutoFocus}
          onCloseAutoFocus={preventAutoFocus}
        >
          <ul className="floating picker-list" {...menuProps}>
            {suggestions.map((item, index) => (
              <li
                key={item.value}
                className="menu-item"
                data-highlighted={index === combobox.highlightedIndex || undefined}
                {...combobox.getItemProps({ item, index })}
              >
                <span className="mono">{item.value}</span>
                <span className="muted truncate">{item.detail}</span>
              </li>
            ))}
          </ul>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
