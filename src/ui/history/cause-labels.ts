import type { Deployment } from "../../host";

export const CAUSE_LABELS: Readonly<Record<Deployment["cause"], string>> = {
  act: "committed with an Act",
  serve: "committed at server start",
  export: "committed by an export",
  deploy: "committed by a deploy",
  rollback: "committed by a rollback",
  migration: "migrated from an older journal",
};
