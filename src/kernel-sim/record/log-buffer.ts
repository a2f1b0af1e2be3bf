import type { LogLine } from "./record";

/** The maximum size of each of the log's head and tail, in characters. */
const MAX_SEGMENT_SIZE = 512 * 1024;

/** Added to each line's size, so that the number of empty lines is bounded too. */
const LINE_OVERHEAD = 16;

/** An Act's log: its first and last lines, and counts of what was omitted between them. */
export class LogBuffer {
  readonly #head: LogLine[] = [];
  #headCapacity = MAX_SEGMENT_SIZE;
  #tail: LogLine[] = [];
  #tailStart = 0;
  #tailSize = 0;
  #omittedLineCount = 0;
  #omittedCharacterCount = 0;

  /** Returns true if `line` was added whole to the head, which is always retained. */
  add(line: LogLine): boolean {
    const lineSize = line.text.length + LINE_OVERHEAD;
    if (lineSize <= this.#headCapacity) {
      this.#headCapacity -= lineSize;
      this.#head.push(line);
      return true;
    }
    let remainingText = line.text;
    if (this.#headCapacity > 0 && lineSize > MAX_SEGMENT_SIZE) {
      this.#head.push({ ...line, text: remainingText.slice(0, this.#headCapacity) });
      remainingText = remainingText.slice(this.#headCapacity);
    }
    this.#headCapacity = 0;
    const text = remainingText.slice(LINE_OVERHEAD - MAX_SEGMENT_SIZE);
    this.#omittedCharacterCount += remainingText.length - text.length;
    this.#addToTail({ ...line, text });
    return false;
  }

  getLines(): readonly LogLine[] {
    const tailLines = this.#tail.slice(this.#tailStart);
    if (this.#omittedLineCount + this.#omittedCharacterCount === 0)
      return [...this.#head, ...tailLines];
    const text = `… ${this.#omittedLineCount} lines and ${this.#omittedCharacterCount} characters were omitted …`;
    return [...this.#head, { level: "warn", text }, ...tailLines];
  }

  #addToTail(line: LogLine): void {
    this.#tail.push(line);
    this.#tailSize += line.text.length + LINE_OVERHEAD;
    while (this.#tailSize > MAX_SEGMENT_SIZE) {
      const { length } = this.#tail[this.#tailStart++]?.text ?? "";
      this.#tailSize -= length + LINE_OVERHEAD;
      this.#omittedCharacterCount += length;
      this.#omittedLineCount++;
    }
    if (this.#tailStart > this.#tail.length / 2) {
      this.#tail = this.#tail.slice(this.#tailStart);
      this.#tailStart = 0;
    }
  }
}
