import { Check, CircleStop, Play, TextCursorInput } from "lucide-react";
import { lazy } from "react";
import { isObject } from "../../kernel-sim";
import type { Feature } from "../feature";
import { canApply, selectAction, getState, stopRun } from "../store";
import {
  applyOrConfirmMocks,
  APPLY_KEYS,
  PREVIEW_KEYS,
  previewForm,
  STOP_KEYS,
} from "./run-commands";
import { ApprovalDialog } from "./approval-dialog";
import { startAutoPreview } from "./auto-preview";

export default {
  order: 10,
  start: startAutoPreview,
  banners: [ApprovalDialog],
  dialogs: { "apply-mocks": lazy(() => import("./mock-dialog")) },
  runActions: [
    {
      label: "Copy its input to the form",
      icon: TextCursorInput,
      isAvailable: ({ origin, record }) =>
        origin !== "preview" && getState().definitions.actions.has(record.action),
      run: ({ record }) => selectAction(record.action, isObject(record.input) ? record.input : {}),
    },
  ],
  commands: [
    {
      title: "Preview the Action",
      icon: Play,
      shortcut: PREVIEW_KEYS,
      isAvailable: ({ action, pendingOperation }) => action !== "" && pendingOperation !== "apply",
      run: previewForm,
    },
    {
      title: "Apply the preview",
      icon: Check,
      shortcut: APPLY_KEYS,
      isAvailable: canApply,
      run: () => applyOrConfirmMocks(),
    },
    {
      title: "Stop the run",
      icon: CircleStop,
      shortcut: STOP_KEYS,
      isAvailable: ({ pendingOperation }) => pendingOperation !== undefined,
      run: stopRun,
    },
  ],
} satisfies Feature;
