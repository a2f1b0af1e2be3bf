import { strFromU8, strToU8, type Unzipped } from "fflate";

/** A number format that pads with zeros, such as `00000` or `000\-00\-0000`. */
const ZERO_PADDING_PATTERN = /^0(\\?[- ]?0)+$/;
/** No group can match past the next cell, so a corrupt sheet takes no longer than a valid one. */
const CELL_PATTERN = /<c ([^<>]*[^<>/])>((?:<f[^<>]*>(?:[^<]*<\/f>)?)?<v>[^<]*<\/v>)<\/c>/g;

/**
 * The workbook library reads an error such as `#N/A` as an empty cell, and a postcode displayed as
 * `00501` as 501. This rewrites both to their displayed text, as a CSV export does.
 */
export function applyCellFormats(archiveFiles: Unzipped): Unzipped {
  const paddingsByStyle = getPaddingsByStyle(
    strFromU8(archiveFiles["xl/styles.xml"] ?? new Uint8Array()),
  );
  const formatCell = (cell: string, attributes: string, content: string): string => {
    const type = getAttribute(attributes, "t") ?? "n";
    const storedValue = /<v>([^<]*)<\/v>/.exec(content)?.[1] ?? "";
    const padding = paddingsByStyle[Number(getAttribute(attributes, "s"))];
    const isPadded = type === "n" && padding !== undefined && /^\d+$/.test(storedValue);
    if (type !== "e" && !isPadded) return cell;
    const text = isPadded ? applyPadding(storedValue, padding) : storedValue;
    return `<c ${attributes.replace(/\bt="\w+"/, "")} t="str"><v>${text}</v></c>`;
  };
  return Object.fromEntries(
    Object.entries(archiveFiles).map(([name, bytes]) => [
      name,
      name.startsWith("xl/worksheets/")
        ? strToU8(strFromU8(bytes).replace(CELL_PATTERN, formatCell))
        : bytes,
    ]),
  );
}

function getPaddingsByStyle(stylesXml: string): (string | undefined)[] {
  const formatCodesById = new Map(
    findTags(stylesXml, "numFmt").map((tag) => [
      getAttribute(tag, "numFmtId"),
      getAttribute(tag, "formatCode"),
    ]),
  );
  const cellStyles = stylesXml.slice(
    stylesXml.indexOf("<cellXfs"),
    stylesXml.indexOf("</cellXfs>"),
  );
  return findTags(cellStyles, "xf").map((tag) => {
    const formatCode = formatCodesById.get(getAttribute(tag, "numFmtId")) ?? "";
    return ZERO_PADDING_PATTERN.test(formatCode) ? formatCode.replaceAll("\\", "") : undefined;
  });
}

function applyPadding(digits: string, padding: string): string {
  const digitCount = padding.split("0").length - 1;
  const paddedDigits = digits.padStart(digitCount, "0");
  let nextIndex = paddedDigits.length - digitCount;
  return (
    paddedDigits.slice(0, nextIndex) +
    padding.replaceAll("0", () => paddedDigits.charAt(nextIndex++))
  );
}

function findTags(xml: string, name: string): string[] {
  return xml.match(new RegExp(`<${name} [^<>]*>`, "g")) ?? [];
}

function getAttribute(tag: string, name: string): string | undefined {
  return new RegExp(`\\b${name}="([^"]*)"`).exec(tag)?.[1];
}
