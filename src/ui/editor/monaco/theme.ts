import { DARK_MEDIA_QUERY } from "../../components";
import { monaco } from "./monaco";

const EDITOR_COLORS = {
  "editor.background": "surface",
  "editor.foreground": "text",
  "editor.lineHighlightBackground": "surface-sunken",
  "editorLineNumber.foreground": "text-muted",
  "editorLineNumber.activeForeground": "text",
  "editorIndentGuide.background1": "border",
  "editorError.foreground": "danger",
  "editorWarning.foreground": "warning",
  "editorWidget.background": "surface-raised",
  "editorWidget.border": "border-strong",
  "editorSuggestWidget.selectedBackground": "accent-soft",
  "editorSuggestWidget.selectedForeground": "text",
  "editorSuggestWidget.selectedIconForeground": "text",
  "editorSuggestWidget.focusHighlightForeground": "accent",
  focusBorder: "accent",
  ...Object.fromEntries(
    [1, 2, 3].map((depth) => [`editorBracketHighlight.foreground${depth}`, "text-muted"]),
  ),
};

const SYNTAX_COLORS = {
  "": "text",
  comment: "text-muted",
  delimiter: "text-muted",
  keyword: "call",
  string: "success",
  "string.yaml": "text",
  number: "warning",
  regexp: "warning",
  type: "info",
  "type.yaml": "accent",
};

/**
 * Resolves the current value of the design token `token` to the hex format that Monaco requires.
 */
function resolveHexColor(token: string): string {
  const probeElement = document.body.appendChild(document.createElement("i"));
  probeElement.style.color = `var(--${token})`;
  const channels = getComputedStyle(probeElement).color.match(/\d+/g) ?? [];
  probeElement.remove();
  return `#${channels
    .slice(0, 3)
    .map((channel) => Number(channel).toString(16).padStart(2, "0"))
    .join("")}`;
}

export function followSystemTheme(): void {
  const darkModeQuery = matchMedia(DARK_MEDIA_QUERY);
  const applyTheme = (): void => {
    monaco.editor.defineTheme("ringside", {
      base: darkModeQuery.matches ? "vs-dark" : "vs",
      inherit: false,
      colors: Object.fromEntries(
        Object.entries(EDITOR_COLORS).map(([colorId, designToken]) => [
          colorId,
          resolveHexColor(designToken),
        ]),
      ),
      rules: Object.entries(SYNTAX_COLORS).map(([token, designToken]) => ({
        token,
        foreground: resolveHexColor(designToken),
      })),
    });
    monaco.editor.setTheme("ringside");
  };
  darkModeQuery.addEventListener("change", applyTheme);
  applyTheme();
  void document.fonts.ready.then(() => monaco.editor.remeasureFonts());
}
