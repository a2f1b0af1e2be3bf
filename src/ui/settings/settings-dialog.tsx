import { useState, type ReactNode } from "react";
import type { DialogProps } from "../feature";
import { Dialog, SegmentedControl } from "../components";
import { CeilingSettings } from "./ceiling-settings";
import { Doctor } from "./doctor";
import { EngineSettings } from "./engine-settings";
import { LimitSettings } from "./limit-settings";
import "./settings.css";

const SETTINGS_SECTIONS = {
  Limits: LimitSettings,
  Capabilities: CeilingSettings,
  Engine: EngineSettings,
  Doctor,
};
type SectionName = keyof typeof SETTINGS_SECTIONS;

/** `argument` is the name of the initial section. Default: `Limits`. */
export default function SettingsDialog({ argument = "Limits", onClose }: DialogProps): ReactNode {
  const [sectionName, setSection] = useState(argument as SectionName);
  const Content = SETTINGS_SECTIONS[sectionName];
  return (
    <Dialog
      title="Settings"
      description="For this workspace, in this browser. No file or link can change them."
      onClose={onClose}
    >
      <div>
        <SegmentedControl
          label="Section"
          value={sectionName}
          options={Object.keys(SETTINGS_SECTIONS) as SectionName[]}
          onChange={setSection}
        />
      </div>
      <div className="settings stack">
        <Content />
      </div>
    </Dialog>
  );
}
