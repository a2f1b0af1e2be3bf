import { Pencil, Plus, Table2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import {
  describeType,
  isObject,
  getOwnProperty,
  formatValueForError,
  type Type,
} from "../../../kernel-sim";
import { HighlightedCode } from "../../canvas/fields";
import { MissingDeclaration } from "../../declarations/missing-declaration";
import { useDeclaration } from "../../declarations/use-declaration";
import { Validations } from "../../declarations/validations";
import { Button } from "../../components";
import { openDialog, openTab, useRingside } from "../../store";
import { DeclarationForm, MemberRow, FormSection } from "../form-parts";
import type { MemberDraft } from "./changes";
import { DerivedDialog } from "./derived-dialog";
import { PropDialog } from "./prop-dialog";
import { findPureFunctionsForKind, useKindScope } from "./scope";
import { UniqueRules } from "./unique-rules";

export default function KindEditor({ name }: { name: string }): ReactNode {
  const { rawDeclaration, setValue } = useDeclaration("kinds", name);
  const definitions = useRingside((state) => state.definitions);
  const scope = useKindScope(name);
  const [editTarget, setEditTarget] = useState<{
    section: MemberDraft["section"];
    previous?: MemberDraft["previous"];
  }>();
  const kind = definitions.kinds.get(name);
  if (rawDeclaration === undefined || kind === undefined) return <MissingDeclaration name={name} />;

  const renderMemberRow = (
    section: MemberDraft["section"],
    prop: string,
    type: Type,
    detail: ReactNode,
  ): ReactNode => {
    const rawMembers = rawDeclaration[section];
    const previousMember = {
      name: prop,
      raw: (isObject(rawMembers) ? getOwnProperty(rawMembers, prop) : undefined) ?? null,
    };
    return (
      <MemberRow
        key={prop}
        name={prop}
        category={describeType(type)}
        detail={detail}
        onOpen={() => setEditTarget({ section, previous: previousMember })}
      />
    );
  };
  const MemberDialog = editTarget?.section === "props" ? PropDialog : DerivedDialog;
  const actions = (
    <>
      <Button icon={Pencil} onClick={() => openDialog("rename", { type: "kind", name })}>
        Rename
      </Button>
      <Button icon={Table2} onClick={() => openTab({ type: "kind", name })}>
        Open its table
      </Button>
    </>
  );
  return (
    <DeclarationForm name={name} declaration={{ rawDeclaration, setValue }} actions={actions}>
      <FormSection
        title="Props"
        description={
          kind.data
            ? `What each object stores. The initial objects come from ${kind.data.file}.`
            : "What each object stores, besides its id."
        }
      >
        <ul className="schema-members card">
          {[...kind.props].map(([prop, type]) =>
            renderMemberRow("props", prop, type, describeTypeDetails(type)),
          )}
        </ul>
        <Button icon={Plus} onClick={() => setEditTarget({ section: "props" })}>
          Add a prop
        </Button>
      </FormSection>
      <FormSection
        title="Derived props"
        description="Computed from other props and links, and always up to date."
      >
        <ul className="schema-members card">
          {[...kind.derived.values()].map((derivedProp) =>
            renderMemberRow(
              "derived",
              derivedProp.name,
              derivedProp.type,
              "expr" in derivedProp ? (
                <code>
                  <HighlightedCode text={derivedProp.expr.text} />
                </code>
              ) : (
                `by ${derivedProp.function}`
              ),
            ),
          )}
        </ul>
        <Button icon={Plus} onClick={() => setEditTarget({ section: "derived" })}>
          Add a derived prop
        </Button>
      </FormSection>
      <FormSection
        title="Unique"
        description="No two objects may have equal values for all the props of one rule."
      >
        <UniqueRules
          kind={kind}
          value={rawDeclaration.unique}
          onChange={(newRules) => setValue(["unique"], newRules)}
        />
      </FormSection>
      <FormSection
        title="Validations"
        description="Conditions on each object that an Act changes. If one fails, the Act is refused."
      >
        <Validations
          scope={scope}
          functions={findPureFunctionsForKind(name, definitions)}
          value={rawDeclaration.validate}
          onChange={(newValidations) => setValue(["validate"], newValidations)}
        />
      </FormSection>
      {editTarget && (
        <MemberDialog
          kind={kind}
          previous={editTarget.previous}
          onClose={() => setEditTarget(undefined)}
        />
      )}
    </DeclarationForm>
  );
}

function describeTypeDetails(type: Type): string {
  const details = [
    type.type === "ref" && type.as && `as ${type.as}`,
    type.type === "ref" && type.inverse && `inverse ${type.inverse}`,
    type.type === "decimal" && `scale ${type.scale}`,
    "min" in type && `at least ${type.min}`,
    "max" in type && `at most ${type.max}`,
    type.type === "string" && type.pattern && `matches ${type.pattern}`,
    type.default !== undefined && `default ${formatValueForError(type.default)}`,
    type.description,
  ];
  return details.filter(Boolean).join(" · ");
}
