import type { ReactNode } from "react";
import { Checkbox } from "../components";
import { ManifestTextField, type ManifestNode } from "./manifest-node";

export function OAuthForm({ node, origin }: { node: ManifestNode; origin: string }): ReactNode {
  const defaultOAuth = {
    tokenUrl: `${origin}/oauth/token`,
    clientId: "{secret.CLIENT_ID}",
    clientSecret: "{secret.CLIENT_SECRET}",
  };
  return (
    <>
      <Checkbox
        label="Sign in with OAuth 2 client credentials"
        checked={node.value !== undefined}
        onChange={(isChecked) => node.set(isChecked ? defaultOAuth : undefined)}
      />
      {node.value !== undefined && (
        <div className="driver-columns" data-wide>
          <ManifestTextField mono required label="Token URL" node={node.getChild("tokenUrl")} />
          <ManifestTextField mono label="Scope" node={node.getChild("scope")} />
          <ManifestTextField mono required label="Client id" node={node.getChild("clientId")} />
          <ManifestTextField
            mono
            required
            label="Client secret"
            node={node.getChild("clientSecret")}
            hint="Write {secret.NAME}, never the value: this is saved in ringside.yaml."
          />
        </div>
      )}
    </>
  );
}
