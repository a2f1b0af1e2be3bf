import type { Json } from "../../../kernel-sim";
import type { ImageCache } from "./image-cache";
import { QuickJsVm } from "./vm";
import { ValueMarshaller } from "./marshaller";

const APPROXIMATED_FUNCTIONS = `
  acos acosh asin asinh atan atan2 atanh cbrt cos cosh exp log log2 log10 sin sinh tan tanh`
  .trim()
  .split(" ");

/** The date strings that the standard requires every engine to parse identically. */
const ISO_DATE_PATTERN =
  /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])(T([01]\d|2[0-3])(:[0-5]\d){2}(\.\d{3})?Z)?$/;

type MathFunction = (...args: number[]) => number;

/**
 * The interpreter's implementations of engine-dependent operations, for use by the native engine.
 */
export class QuickJsIntrinsics {
  /** The `Math` functions whose precision is implementation-defined. */
  readonly math: Readonly<Record<string, MathFunction>> & { readonly pow: MathFunction };
  /** The `**` operator. */
  readonly exponentiate: (base: unknown, exponent: unknown) => unknown;

  constructor(
    wasm: WebAssembly.Module,
    private readonly getImageCache: () => ImageCache,
  ) {
    const libc = new QuickJsVm(wasm).abi as unknown as Record<string, MathFunction>;
    const pow = libc.pow!;
    const exponentiateNumber = (base: number, exponent: number): number => {
      if (exponent === 2 && isSquareConsistent(base)) return base * base;
      return Math.abs(base) === 1 && !Number.isFinite(exponent) ? NaN : pow(base, exponent);
    };
    const getLibcFunction = (name: string): MathFunction =>
      Object.defineProperty(libc[name]!, "name", { value: name });
    this.math = {
      ...Object.fromEntries(APPROXIMATED_FUNCTIONS.map((name) => [name, getLibcFunction(name)])),
      // The module does not export these two.
      expm1: (operand) => this.#callInInterpreter("Math.expm1", +operand) as number,
      log1p: (operand) => this.#callInInterpreter("Math.log1p", +operand) as number,
      pow: (base, exponent) => exponentiateNumber(+base, +exponent),
    };
    this.exponentiate = (base, exponent) =>
      typeof base === "bigint"
        ? base ** (exponent as bigint)
        : exponentiateNumber(+base!, +exponent!);
  }

  parseDate(text: string): number {
    return ISO_DATE_PATTERN.test(text)
      ? Date.parse(text)
      : (this.#callInInterpreter("Date.parse", text) as number);
  }

  formatInRadix(number: number, radix: number): string {
    return this.#callInInterpreter(
      "(number, base) => number.toString(base)",
      number,
      radix,
    ) as string;
  }

  #callInInterpreter(script: string, ...args: Json[]): unknown {
    const imageCache = this.getImageCache();
    const vm = imageCache.acquireVm();
    const marshaller = new ValueMarshaller(vm, imageCache.handles);
    const callee = marshaller.evaluateScript(script, "runtime");
    const result = marshaller.peek(
      marshaller.callFunction(callee, ...args.map((argument) => marshaller.createValue(argument))),
    );
    imageCache.releaseVm(vm);
    return result;
  }
}

/**
 * Whether `operand * x` equals the interpreter's `pow(x, 2)`. In this range `pow` has an error
 * below 0.514 ULP, so they agree unless the exact square is near the midpoint of two doubles.
 */
function isSquareConsistent(operand: number): boolean {
  const square = operand * operand;
  const scaledOperand = operand * (2 ** 27 + 1);
  const highPart = scaledOperand - (scaledOperand - operand);
  const lowPart = operand - highPart;
  const roundingError = highPart * highPart - square + 2 * highPart * lowPart + lowPart * lowPart;
  return square > 1e-20 && square < 1e20 && square + roundingError * 1.03 === square;
}
