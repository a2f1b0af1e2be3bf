import "./schema.css";

import { ChevronRight, X } from "lucide-react";
import type { ReactNode } from "react";
import { isList, type Json } from "../../kernel-sim";
import { DescriptionField } from "../declarations/description-field";
import type { DeclarationHandle } from "../declarations/use-declaration";

export const toStringList = (value: Json | undefined): string[] =>
  (isList(value) ? value : [value]).filter((item) => typeof item === "string");

/** Returns `undefined` for an empty `items`, so that its key is omitted from the manifest. */
export const omitIfEmpty = <T,>(items: readonly T[]): readonly T[] | undefined =>
  items.length > 0 ? items : undefined;

interface FormSectionProps {
  readonly title: string;
  readonly description: string;
  readonly children: ReactNode;
}

export function FormSection({ title, description, children }: FormSectionProps): ReactNode {
  return (
    <section className="schema-section" aria-label={title}>
      <div>
        <h3>{title}</h3>
        <p className="muted">{description}</p>
      </div>
      {children}
    </section>
  );
}

export function Chip({ name, onRemove }: { name: string; onRemove: () => void }): ReactNode {
  return (
    <span className="schema-chip mono">
      {name}
      <button type="button" aria-label={`Remove ${name}`} onClick={onRemove}>
        <X />
      </button>
    </span>
  );
}

interface DeclarationFormProps {
  readonly name: string;
  readonly declaration: DeclarationHandle;
  /** Buttons beside the name. */
  readonly actions: ReactNode;
  readonly children: ReactNode;
}

/** The editor layout for a kind or role: name, description, then `children`. */
export function DeclarationForm({
  name,
  declaration,
  actions,
  children,
}: DeclarationFormProps): ReactNode {
  return (
    <div className="pane">
      <div className="scroll">
        <div className="schema-form">
          <div className="row wrap">
            <h2 className="grow truncate">{name}</h2>
            {actions}
          </div>
          <DescriptionField {...declaration} />
          {children}
        </div>
      </div>
    </div>
  );
}

interface MemberRowProps {
  readonly name: string;
  readonly category: string;
  readonly detail: ReactNode;
  readonly onOpen: () => void;
}

/** A list row that calls `onOpen` when clicked. */
export function MemberRow({ name, category, detail, onOpen }: MemberRowProps): ReactNode {
  return (
    <li>
      <button type="button" className="schema-member" aria-label={name} onClick={onOpen}>
        <span className="mono truncate">{name}</span>
        <span className="truncate">{category}</span>
        <span className="muted small truncate">{detail}</span>
        <ChevronRight className="muted" />
      </button>
    </li>
  );
}
