import { Braces } from "lucide-react";
import { Popover } from "radix-ui";
import { useState, type ReactNode, type RefObject } from "react";
import type { ExpressionScope, ValueType } from "../../../../kernel-sim";
import { Button, IconButton } from "../../../components";
import { searchChoices, coerceExpression } from "./data-choices";
import { DataTree, handleRowArrowKeys } from "./data-tree";

const OPERATOR_SYMBOLS = [
  ["==", "="],
  ["!=", "≠"],
  [">", ">"],
  ["<", "<"],
  [">=", "≥"],
  ["<=", "≤"],
  ["+", "+"],
  ["-", "−"],
  ["*", "×"],
  ["/", "÷"],
  ["&&", "and"],
  ["||", "or"],
] as const;

interface DataPickerProps {
  readonly scope: ExpressionScope;
  readonly expected?: ValueType;
  /** The current expression. Operators are offered only if it is not empty. */
  readonly expression?: string;
  readonly returnFocusRef?: RefObject<HTMLElement | null>;
  /** Called with an expression, or with an operator that has a space on each side. */
  readonly onPick: (text: string) => void;
  /** Called to round the whole expression to `scale`, the decimal digits of `expected`. */
  readonly onRound?: (scale: number) => void;
}

/** A button that opens a list of the data in `scope`, to fill in a field without typing. */
export function DataPicker({
  scope,
  expected,
  expression = "",
  returnFocusRef,
  onPick,
  onRound,
}: DataPickerProps): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const [searchText, setSearchText] = useState("");
  // After an operator, `expected` does not determine the next operand's type, unless it is
  // `string`.
  const endsWithOperator = /[-+*/<>=&|]\s*$/.test(expression);
  const operandType = endsWithOperator && expected?.type !== "string" ? undefined : expected;
  const scale =
    expected?.type === "decimal" ? expected.scale : expected?.type === "integer" ? 0 : undefined;
  const handleOpenChange = (shouldOpen: boolean): void => {
    setIsOpen(shouldOpen);
    setSearchText("");
  };
  const pickExpression = (text: string): void => {
    onPick(text);
    handleOpenChange(false);
  };
  return (
    <Popover.Root open={isOpen} onOpenChange={handleOpenChange}>
      <Popover.Trigger asChild>
        <IconButton icon={Braces} size="small" label="Pick data" tabIndex={-1} />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          className="floating data-picker"
          aria-label="Pick data"
          align="end"
          sideOffset={4}
          collisionPadding={8}
          onKeyDown={handleRowArrowKeys}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            returnFocusRef?.current?.focus();
          }}
        >
          <input
            className="control"
            aria-label="Search the data"
            placeholder="Search, or type a number or text"
            value={searchText}
            onChange={(event) => setSearchText(event.target.value)}
            onKeyDown={(event) => {
              const [bestMatch] =
                event.key === "Enter" && searchText !== "" ? searchChoices(scope, searchText) : [];
              if (bestMatch === undefined) return;
              event.preventDefault();
              pickExpression(coerceExpression(bestMatch, operandType));
            }}
          />
          {expression.trim() !== "" && (
            <div className="data-operators" role="group" aria-label="Operators">
              {OPERATOR_SYMBOLS.map(([operator, symbol]) => (
                <Button key={operator} size="small" onClick={() => onPick(` ${operator} `)}>
                  {symbol}
                </Button>
              ))}
              {onRound && scale !== undefined && (
                <Button
                  size="small"
                  onClick={() => {
                    onRound(scale);
                    handleOpenChange(false);
                  }}
                >
                  round
                </Button>
              )}
            </div>
          )}
          <div className="scroll">
            <DataTree
              scope={scope}
              search={searchText}
              expected={operandType}
              onPick={(choice) => pickExpression(coerceExpression(choice, operandType))}
            />
          </div>
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
