import { isList, type Json } from "../../../kernel-sim";
import {
  NonJsonValue,
  LIST_MARKER,
  OBJECT_MARKER,
  classifyObject,
  type PeekResult,
  type GuestValueReader,
} from "../boundary";
import {
  JS_EXCEPTION,
  JS_FALSE,
  JS_NULL,
  getPayload,
  JsTag,
  getTag,
  JS_TRUE,
  JS_UNDEFINED,
  type QuickJsAbi,
  type Pointer,
  type JsValue,
} from "./abi";
import { OutOfMemoryError, type QuickJsVm } from "./vm";

export const SCRATCH_SIZE = 1024;

const DATA_PROP_FLAGS = 0b111;
const ENUMERABLE_STRING_FLAGS = 0b10001;
const OBJECT_CLASS = 1;
const ARRAY_CLASS = 2;

/** Pointers and values that are the same in every image. */
export interface SharedHandles {
  readonly context: Pointer;
  readonly scratch: Pointer;
  readonly objectPrototype: JsValue;
  /** The guest's `getClassName` function. */
  readonly classNameGetter: JsValue;
}

/** Signals a pending QuickJS exception, which the catcher can fetch with `JS_GetException`. */
export class PendingException {}

/** Copies values into and out of a VM for one invocation, without serializing them to JSON text. */
export class ValueMarshaller implements GuestValueReader<JsValue> {
  readonly #vm: QuickJsVm;
  readonly #abi: QuickJsAbi;
  readonly #context: Pointer;
  readonly #handles: SharedHandles;
  // An atom is an interned key. These are never freed, so they are valid until the next
  // `restoreImage`.
  readonly #atoms = new Map<string, number>();
  readonly #keys = new Map<number, string>();

  constructor(vm: QuickJsVm, handles: SharedHandles) {
    this.#vm = vm;
    this.#abi = vm.abi;
    this.#context = handles.context;
    this.#handles = handles;
  }

  /** Copies `json` into the VM. `onObject` is called with each created object and its original. */
  createValue(json: Json | void, onObject?: (object: JsValue, hostValue: Json) => void): JsValue {
    if (typeof json === "string") return this.#createString(json);
    if (typeof json === "number") return this.#abi.JS_NewNumber(this.#context, json);
    if (typeof json === "boolean") return json ? JS_TRUE : JS_FALSE;
    if (json === null) return JS_NULL;
    if (json === undefined) return JS_UNDEFINED;
    const abi = this.#abi;
    const context = this.#context;
    if (isList(json)) {
      const array = assertNotException(abi.JS_NewArray(context));
      for (let index = 0; index < json.length; index++) {
        const item = this.createValue(json[index], onObject);
        assertSuccess(
          abi.JS_DefinePropertyValueUint32(context, array, index, item, DATA_PROP_FLAGS),
        );
      }
      return array;
    }
    const object = assertNotException(abi.JS_NewObject(context));
    for (const key in json) {
      const atom = this.#internKey(key);
      assertSuccess(
        abi.JS_DefinePropertyValue(
          context,
          object,
          atom,
          this.createValue(json[key], onObject),
          DATA_PROP_FLAGS,
        ),
      );
    }
    onObject?.(object, json);
    return object;
  }

  peek(value: JsValue): PeekResult {
    switch (getTag(value)) {
      case JsTag.int:
        return getPayload(value);
      case JsTag.undefined:
        return undefined;
      case JsTag.string:
      case JsTag.rope:
        return this.readString(value);
      case JsTag.object:
        return this.#peekObject(value);
      case JsTag.boolean:
        return getPayload(value) !== 0;
      case JsTag.null:
        return null;
      case JsTag.symbol:
        return new NonJsonValue("symbol");
      case JsTag.bigint:
      case JsTag.shortBigint:
        return new NonJsonValue("bigint");
      default:
        this.#abi.JS_ToFloat64(this.#context, this.#handles.scratch, value);
        return new Float64Array(this.#vm.u8.buffer, this.#handles.scratch, 1)[0]!;
    }
  }

  getLength(array: JsValue): number {
    return Number(this.peek(this.getProperty(array, "length")));
  }

  getItem(array: JsValue, index: number): JsValue {
    return assertNotException(this.#abi.JS_GetPropertyUint32(this.#context, array, index));
  }

  forEachProp(object: JsValue, visitProp: (key: string, value: JsValue) => void): void {
    const abi = this.#abi;
    const context = this.#context;
    const outPointer = this.#handles.scratch;
    assertSuccess(
      abi.JS_GetOwnPropertyNames(
        context,
        outPointer,
        outPointer + 4,
        object,
        ENUMERABLE_STRING_FLAGS,
      ),
    );
    const table = this.#vm.u32[outPointer / 4]!;
    const propertyCount = this.#vm.u32[outPointer / 4 + 1]!;
    for (let index = 0; index < propertyCount; index++) {
      const atom = this.#vm.u32[table / 4 + index * 2 + 1]! | 0;
      visitProp(
        this.#getAtomKey(atom),
        assertNotException(abi.JS_GetProperty(context, object, atom)),
      );
    }
    abi.JS_FreePropertyEnum(context, table, propertyCount);
  }

  release(value: JsValue): void {
    if (getTag(value) < 0) this.#abi.JS_FreeValue(this.#context, value);
  }

  getProperty(object: JsValue, key: string): JsValue {
    return assertNotException(
      this.#abi.JS_GetProperty(this.#context, object, this.#internKey(key)),
    );
  }

  callFunction(callee: JsValue, ...args: JsValue[]): JsValue {
    // The callee reads its arguments in place during the call, so they cannot use the scratch
    // buffer.
    const argumentsPointer = this.#abi.malloc(8 * args.length);
    this.#vm.i64.set(args, argumentsPointer >>> 3);
    const result = this.#abi.JS_Call(
      this.#context,
      callee,
      JS_UNDEFINED,
      args.length,
      argumentsPointer,
    );
    this.#abi.free(argumentsPointer);
    return assertNotException(result);
  }

  evaluateScript(script: string, name: string): JsValue {
    const bytes = new TextEncoder().encode(`${name}\0${script}\0`);
    const block = this.#abi.malloc(bytes.length);
    this.#vm.u8.set(bytes, block);
    const scriptOffset = name.length + 1;
    const result = this.#abi.JS_Eval(
      this.#context,
      block + scriptOffset,
      bytes.length - scriptOffset - 1,
      block,
      0,
    );
    this.#abi.free(block);
    return assertNotException(result);
  }

  /** Equivalent to `String(value)`. */
  readString(value: JsValue): string {
    const { scratch } = this.#handles;
    const startAddress = this.#abi.JS_ToCStringLenUTF16(this.#context, scratch, value);
    if (startAddress === 0) throw new PendingException();
    const { u8, u32 } = this.#vm;
    const endAddress = startAddress + 2 * u32[scratch / 4]!;
    let text = "";
    if (endAddress - startAddress < 26) {
      for (let address = startAddress; address < endAddress; address += 2)
        text += String.fromCharCode(u8[address]! | (u8[address + 1]! << 8));
    } else {
      for (let address = startAddress; address < endAddress; address += 16_384) {
        const codeUnits = new Uint16Array(
          u8.buffer,
          address,
          Math.min(endAddress - address, 16_384) / 2,
        );
        text += Reflect.apply(String.fromCharCode, null, codeUnits);
      }
    }
    this.#abi.JS_FreeCStringUTF16(this.#context, startAddress);
    return text;
  }

  #peekObject(object: JsValue): PeekResult {
    const classId = this.#abi.JS_GetClassID(object);
    if (classId === ARRAY_CLASS) return LIST_MARKER;
    if (classId === OBJECT_CLASS) {
      const prototype = this.#abi.JS_GetPrototype(this.#context, object);
      this.release(prototype);
      if (prototype === this.#handles.objectPrototype) return OBJECT_MARKER;
    }
    const name = this.callFunction(this.#handles.classNameGetter, object);
    const peekResult = classifyObject(this.readString(name));
    this.release(name);
    return peekResult;
  }

  #createString(text: string): JsValue {
    const { length } = text;
    const abi = this.#abi;
    const { scratch } = this.#handles;
    const block = 2 * length <= SCRATCH_SIZE ? scratch : abi.malloc(2 * length) >>> 0;
    if (block === 0) throw new OutOfMemoryError();
    const { u8 } = this.#vm;
    let combinedBits = 0;
    for (let i = 0; i < length; i++) combinedBits |= u8[block + i] = text.charCodeAt(i);
    let guestString: JsValue;
    if (combinedBits < 0x80) {
      guestString = abi.JS_NewStringLen(this.#context, block, length);
    } else {
      const codeUnits = new Uint16Array(u8.buffer, block, length);
      for (let i = 0; i < length; i++) codeUnits[i] = text.charCodeAt(i);
      guestString = abi.JS_NewStringUTF16(this.#context, block, length);
    }
    if (block !== scratch) abi.free(block);
    return assertNotException(guestString);
  }

  #internKey(key: string): number {
    let atom = this.#atoms.get(key);
    if (atom === undefined) {
      const guestString = this.#createString(key);
      atom = this.#abi.JS_ValueToAtom(this.#context, guestString);
      this.release(guestString);
      this.#atoms.set(key, atom);
    }
    return atom;
  }

  #getAtomKey(atom: number): string {
    let key = this.#keys.get(atom);
    if (key === undefined) {
      const guestString = assertNotException(this.#abi.JS_AtomToString(this.#context, atom));
      this.#keys.set(
        this.#abi.JS_DupAtom(this.#context, atom),
        (key = this.readString(guestString)),
      );
      this.release(guestString);
    }
    return key;
  }
}

function assertNotException(value: JsValue): JsValue {
  if (value === JS_EXCEPTION) throw new PendingException();
  return value;
}

function assertSuccess(status: number): void {
  if (status < 0) throw new PendingException();
}
