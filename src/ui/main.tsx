import { createRoot } from "react-dom/client";
import { App, StartupError } from "./layout/app";
import { FEATURES } from "./features";

const reactRoot = createRoot(document.getElementById("root")!);

// The skeleton in index.html is displayed until every feature has started; one of them opens the
// workspace.
Promise.all(FEATURES.map(async (feature) => feature.start?.())).then(
  () => reactRoot.render(<App />),
  (error: unknown) => reactRoot.render(<StartupError error={error} />),
);
