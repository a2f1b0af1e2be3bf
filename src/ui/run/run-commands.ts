import {
  applyCurrentPreview,
  getState,
  openDialog,
  startPreview,
  repeatPreview,
  setState,
} from "../store";

export const PREVIEW_KEYS = "$mod+Enter";
export const APPLY_KEYS = "$mod+Shift+Enter";
export const STOP_KEYS = "$mod+Period";

export const FORM_ID = "run-form";

/** The form matches `:invalid` while a field holds unparsable text, such as an incomplete date. */
export function getInputForm(): HTMLFormElement | null {
  return document.forms.namedItem(FORM_ID);
}

export async function previewForm(): Promise<void> {
  setState({ screen: "run" });
  if (getInputForm()?.reportValidity() !== false) await startPreview();
}

/** Reruns the stale preview. If its input came from the form, the form must be valid. */
export async function refreshPreview(): Promise<void> {
  const isFromForm = getState().run?.basis?.request.actionRequest === undefined;
  if (!isFromForm || getInputForm()?.reportValidity() !== false) await repeatPreview();
}

/** Auto only refreshes an existing preview, so enabling it starts one if there is none. */
export function setAutoPreview(isEnabled: boolean): void {
  setState({ previewAsTyped: isEnabled });
  const { run, action, pendingOperation } = getState();
  if (isEnabled && !pendingOperation && (!run?.basis || run.record.action !== action))
    void previewForm();
}

/** Applies the preview, or asks for confirmation of a mocked driver not in `acceptedDrivers`. */
export async function applyOrConfirmMocks(acceptedDrivers: readonly string[] = []): Promise<void> {
  const driver = await applyCurrentPreview(acceptedDrivers);
  if (driver !== undefined) openDialog("apply-mocks", [...acceptedDrivers, driver]);
}
