import type { Session } from "../../../host";
import type { ActRecord, Limits } from "../../../kernel-sim";
import { buildSampleFiles, SAMPLE_TIME } from "../../guest/testing/sample";

export const ENGINE_NAMES = ["sandbox", "native"] as const;

export interface SamplePreviewOptions {
  readonly body: string;
  readonly engine: (typeof ENGINE_NAMES)[number];
  readonly principal?: string;
  readonly limits?: Partial<Limits>;
}

/** Previews the sample workspace with `body` as its Function, and returns the record. */
export async function previewSample(
  session: Session,
  { body, engine, limits, principal }: SamplePreviewOptions,
  skipTypeCheck = true,
): Promise<ActRecord> {
  await session.setFiles(buildSampleFiles(body), { checked: skipTypeCheck });
  return (
    await session.preview(
      { action: "main" },
      { engine, limits, principal, time: SAMPLE_TIME, seed: "seed" },
    )
  ).record;
}
