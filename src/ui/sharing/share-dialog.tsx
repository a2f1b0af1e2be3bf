import { Code, Copy, Download, Send, SquareTerminal } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { DialogProps } from "../feature";
import { getOpenWorkspace, saveAsZip } from "../persistence";
import {
  Banner,
  Button,
  Dialog,
  Field,
  PHONE_MEDIA_QUERY,
  pluralize,
  Progress,
  TextInput,
  useMediaQuery,
  type ButtonProps,
} from "../components";
import { runWithErrorToast, getState, openDialog } from "../store";
import { copyToClipboard, buildEmbedCode, openShareSheet } from "./share-actions";
import { getShareableRun } from "./bundles";
import { useSharePayloads, type SharePayload, type ShareScope } from "./use-share-payloads";
import "./sharing.css";

/** The lowest message length limit among common chat programs. */
const MAX_CHAT_MESSAGE_LENGTH = 2000;

const SHARE_SCOPES: readonly { scope: ShareScope; title: string; description: string }[] = [
  {
    scope: "workspace",
    title: "Whole workspace",
    description: "Code, data and history, and the selected step.",
  },
  {
    scope: "act",
    title: "Only this Act",
    description: "The code, and just the objects that this Act read.",
  },
  {
    scope: "code",
    title: "No data",
    description: "The code and the schema, with every kind empty.",
  },
];

export default function ShareDialog({ onClose }: DialogProps): ReactNode {
  const payloads = useSharePayloads();
  const [selectedScope, setSelectedScope] = useState<ShareScope>("workspace");
  const hasAct = getShareableRun(getState()) !== undefined;
  const payload = payloads[selectedScope];
  const { bundle, dataSummary, link, errorMessage } = payload ?? {};
  return (
    <Dialog
      title="Share"
      description="The link contains the workspace. Nothing is uploaded, and each recipient gets a separate copy."
      onClose={onClose}
      onSubmit={() => link && void runWithErrorToast(() => copyToClipboard(link))}
      footer={<ShareButtons {...payload} />}
    >
      <fieldset className="share-scopes card" aria-label="What to send">
        {SHARE_SCOPES.map(({ scope, title, description }) => {
          const isDisabled = scope === "act" && !hasAct;
          return (
            <label key={scope}>
              <input
                type="radio"
                name="scope"
                checked={scope === selectedScope}
                disabled={isDisabled}
                onChange={() => setSelectedScope(scope)}
              />
              <strong>{title}</strong>
              <span className="muted small numeric">{formatLinkLength(payloads[scope])}</span>
              <span className="muted small">
                {isDisabled ? "Run or replay an Act first." : description}
              </span>
            </label>
          );
        })}
      </fieldset>
      {payload === undefined && <Progress label="Packing" />}
      {errorMessage && <Banner tone="danger">{errorMessage}</Banner>}
      {bundle && !link && (
        <Banner tone="warning">
          This is too large for a link. Save it as a file, or send less.
        </Banner>
      )}
      {link && link.length > MAX_CHAT_MESSAGE_LENGTH && (
        <Banner tone="warning">
          Some chat programs cut a message at {pluralize(MAX_CHAT_MESSAGE_LENGTH, "character")}. A
          shorter link or a file is safer there.
        </Banner>
      )}
      {dataSummary && (
        <section className="share-contents small" aria-label="Included data">
          <h3 className="caption">Included data</h3>
          <ul>
            {dataSummary.map((line) => (
              <li key={line}>{line}</li>
            ))}
            <li className="muted">
              {dataSummary.length === 0 && "None. "}Secrets and live-driver settings are never
              included.
            </li>
          </ul>
        </section>
      )}
      {link && (
        <Field
          label="Link"
          hint={
            getOpenWorkspace().storageType === "directory" &&
            "This URL is local to your machine. Others can open it with ringside unpack."
          }
        >
          <TextInput mono readOnly value={link} onFocus={({ target }) => target.select()} />
        </Field>
      )}
    </Dialog>
  );
}

function ShareButtons({ bundle, link = "" }: SharePayload): ReactNode {
  const isPhone = useMediaQuery(PHONE_MEDIA_QUERY);
  const getLinkButtonProps = (handleLink: (link: string) => Promise<void>): ButtonProps => ({
    disabled: !link,
    onClick: () => void runWithErrorToast(() => handleLink(link)),
  });
  return (
    <>
      {!isPhone && (
        <>
          <Button
            variant="ghost"
            className="share-aside"
            icon={SquareTerminal}
            onClick={() => openDialog("run-in-node")}
          >
            Run in Node…
          </Button>
          <Button icon={Code} {...getLinkButtonProps(() => copyToClipboard(buildEmbedCode(link)))}>
            Embed
          </Button>
        </>
      )}
      <Button
        icon={isPhone ? undefined : Download}
        disabled={!bundle}
        onClick={() => bundle && void runWithErrorToast(() => saveAsZip(bundle))}
      >
        Save as file
      </Button>
      {isPhone && "share" in navigator && (
        <Button icon={Send} {...getLinkButtonProps(openShareSheet)}>
          Send
        </Button>
      )}
      <Button type="submit" variant="primary" icon={Copy} disabled={!link}>
        Copy
      </Button>
    </>
  );
}

function formatLinkLength(payload: SharePayload | undefined): string {
  if (payload?.link) return pluralize(payload.link.length, "character");
  return payload?.bundle ? "file only" : "";
}
