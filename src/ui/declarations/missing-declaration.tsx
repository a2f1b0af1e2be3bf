import { FileWarning } from "lucide-react";
import type { ReactNode } from "react";
import { MANIFEST_FILE } from "../../workspace";
import { Button, EmptyState } from "../components";
import { revealLocation } from "../store";

export function MissingDeclaration({ name }: { name: string }): ReactNode {
  const openButton = (
    <Button onClick={() => revealLocation({ file: MANIFEST_FILE })}>Open {MANIFEST_FILE}</Button>
  );
  return (
    <EmptyState icon={FileWarning} title={`${name} cannot be read`} action={openButton}>
      It is no longer declared, or the text of {MANIFEST_FILE} has an error.
    </EmptyState>
  );
}
