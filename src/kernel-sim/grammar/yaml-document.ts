import {
  Composer,
  Lexer,
  Parser,
  YAMLParseError,
  type CST,
  type Document,
  type LineCounter,
} from "yaml";
import { MAX_NESTING } from "../json";

type YamlParseOptions = ConstructorParameters<typeof Composer>[0] & {
  readonly lineCounter?: LineCounter;
};

/**
 * Like `parseDocument` of the `yaml` package, but stops at the first token that is nested too
 * deeply. The package overflows the stack instead, which can crash the process.
 */
export function parseYaml(text: string, options: YamlParseOptions = {}): Document.Parsed {
  const parser = new Parser(options.lineCounter?.addNewLine);
  const tokens: CST.Token[] = [];
  let error: YAMLParseError | undefined;
  options.lineCounter?.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    if (parser.stack.length <= 2 * MAX_NESTING) continue;
    error = new YAMLParseError(
      [parser.offset, parser.offset],
      "RESOURCE_EXHAUSTION",
      "Nesting is too deep",
    );
    break;
  }
  tokens.push(...parser.end());
  const [document, secondDocument] = new Composer(options).compose(
    error ? [] : tokens,
    true,
    text.length,
  );
  if (secondDocument)
    error = new YAMLParseError(
      [secondDocument.range[0], secondDocument.range[0]],
      "MULTIPLE_DOCS",
      "The file contains more than one YAML document",
    );
  if (error) document!.errors.push(error);
  return document!;
}
