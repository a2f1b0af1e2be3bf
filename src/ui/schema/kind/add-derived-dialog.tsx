import type { ReactNode } from "react";
import type { DialogProps } from "../../feature";
import { useRingside } from "../../store";
import { DerivedDialog } from "./derived-dialog";

/** `argument` is the kind's name. */
export default function AddDerivedDialog({ argument, onClose }: DialogProps): ReactNode {
  const kind = useRingside((state) => state.definitions.kinds.get(String(argument)));
  return kind && <DerivedDialog kind={kind} onClose={onClose} />;
}
