const MAX_DECIMALS = 100;
const MAX_DECIMAL_UNITS = 1e15;
const POWERS_OF_TEN = [1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6];

/** Rounds the decimal representation of `x`, half away from zero: `round(1.005, 2)` is 1.01. */
export function round(x: number, digits = 0): number {
  const scaleFactor = POWERS_OF_TEN[digits] ?? NaN;
  const scaledValue = Math.abs(x) * scaleFactor;
  // The decimal and binary representations can round differently only near a tie.
  const isFarFromTie = scaledValue < 1e12 && Math.abs((scaledValue % 1) - 0.5) > 1e-3;
  const magnitude = isFarFromTie
    ? Math.round(scaledValue) / scaleFactor
    : Number(`${roundToUnits(x, digits)}e${-digits}`);
  return x < 0 && magnitude !== 0 ? -magnitude : magnitude;
}

/** Formats `round(x, digits)` with exactly `digits` decimals: `fixed(2.5, 2)` is "2.50". */
export function fixed(x: number, digits = 0): string {
  if (digits < 0) throw new RangeError(`The number of places cannot be ${digits}.`);
  const minorUnits = roundToUnits(x, digits);
  const text = String(minorUnits).padStart(digits + 1, "0");
  const sign = x < 0 && minorUnits !== 0n ? "-" : "";
  return sign + (digits === 0 ? text : `${text.slice(0, -digits)}.${text.slice(-digits)}`);
}

/**
 * Returns `value` with `scale` decimals, without floating-point error (`0.1 + 0.2` gives 0.3).
 * Returns `undefined` if `value` has a significant extra decimal (1.005 at scale 2) or more than 15
 * digits.
 */
export function toScale(value: number, scale: number): number | undefined {
  const scaleFactor = 10 ** scale;
  const minorUnits = Math.round(value * scaleFactor);
  if (!(Math.abs(minorUnits) < MAX_DECIMAL_UNITS)) return undefined;
  const nearestDecimal = minorUnits / scaleFactor + 0;
  if (nearestDecimal === value) return nearestDecimal;
  // Floating-point error has many digits and a tiny magnitude; an intended decimal has few digits.
  const tolerance = Math.max(5e-4, Math.abs(minorUnits) * 2 * Number.EPSILON);
  const isNoise =
    toScientific(value).digits.length > 12 &&
    Math.abs(value * scaleFactor - minorUnits) <= tolerance;
  return isNoise ? nearestDecimal : undefined;
}

function toScientific(value: number): { digits: string; exponent: number } {
  const [mantissa = "", exponent] = Math.abs(value).toExponential().split("e");
  return { digits: mantissa.replace(".", ""), exponent: Number(exponent) };
}

function roundToUnits(value: number, decimalPlaces: number): bigint {
  if (!Number.isFinite(value)) throw new RangeError(`${value} cannot be rounded.`);
  if (!Number.isInteger(decimalPlaces) || Math.abs(decimalPlaces) > MAX_DECIMALS) {
    throw new RangeError(`The number of places is ${decimalPlaces}, not a whole number up to 100.`);
  }
  const { digits, exponent } = toScientific(value);
  const digitCount = exponent + 1 + decimalPlaces;
  if (digitCount < 0) return 0n;
  const minorUnits = BigInt(digits.slice(0, digitCount).padEnd(digitCount, "0"));
  return digits.charAt(digitCount) >= "5" ? minorUnits + 1n : minorUnits;
}
