// The C interface of the QuickJS build in `quickjs-wasi`, whose version is pinned. The package's
// wrapper cannot create a VM synchronously, or reuse one after an exception has unwound through it.

/**
 * A `JSValue`: a tag in the high 32 bits and a pointer or an integer in the low, or a boxed float.
 */
export type JsValue = bigint;
export type Pointer = number;
type Atom = number;

export const JsTag = {
  bigint: -9,
  symbol: -8,
  string: -7,
  rope: -6,
  object: -1,
  int: 0,
  boolean: 1,
  null: 2,
  undefined: 3,
  exception: 6,
  shortBigint: 7,
} as const;

const createTaggedValue = (tag: number, payload = 0): JsValue =>
  (BigInt(tag) << 32n) | BigInt(payload);

export const JS_FALSE = createTaggedValue(JsTag.boolean);
export const JS_TRUE = createTaggedValue(JsTag.boolean, 1);
export const JS_NULL = createTaggedValue(JsTag.null);
export const JS_UNDEFINED = createTaggedValue(JsTag.undefined);
export const JS_EXCEPTION = createTaggedValue(JsTag.exception);

const int64View = new BigInt64Array(1);
const int32View = new Int32Array(int64View.buffer);

export function getTag(value: JsValue): number {
  int64View[0] = value;
  return int32View[1]!;
}

export function getPayload(value: JsValue): number {
  int64View[0] = value;
  return int32View[0]!;
}

export interface QuickJsAbi {
  readonly memory: WebAssembly.Memory;
  readonly __stack_pointer: WebAssembly.Global<"i32">;
  readonly __indirect_function_table: WebAssembly.Table;
  _initialize(): void;
  malloc(byteCount: number): Pointer;
  free(block: Pointer): void;

  qjs_init(): number;
  qjs_get_context_ptr(): Pointer;
  qjs_get_runtime_ptr(): Pointer;
  qjs_get_allocated_size(): number;
  qjs_new_host_function(name: Pointer, nameLength: number, argumentCount: number): Pointer;
  qjs_set_memory_limit(bytes: number): void;
  qjs_set_gc_threshold(bytes: number): void;
  qjs_set_max_stack_size(bytes: number): void;
  qjs_set_interrupt_handler(enabledFlag: number): void;
  qjs_set_promise_rejection_handler(enabledFlag: number): void;
  qjs_execute_pending_job(): number;
  qjs_free_value(boxPointer: Pointer): void;
  qjs_run_gc(): void;

  JS_Eval(
    context: Pointer,
    code: Pointer,
    codeLength: number,
    name: Pointer,
    flags: number,
  ): JsValue;
  JS_Call(
    context: Pointer,
    callee: JsValue,
    thisValue: JsValue,
    argumentCount: number,
    values: Pointer,
  ): JsValue;
  JS_GetException(context: Pointer): JsValue;
  JS_NewError(context: Pointer): JsValue;
  JS_FreeValue(context: Pointer, value: JsValue): void;
  JS_DupValue(context: Pointer, value: JsValue): JsValue;

  JS_NewNumber(context: Pointer, number: number): JsValue;
  JS_NewStringLen(context: Pointer, utf8Pointer: Pointer, byteLength: number): JsValue;
  JS_NewStringUTF16(context: Pointer, codeUnitsPointer: Pointer, codeUnitCount: number): JsValue;
  JS_NewObject(context: Pointer): JsValue;
  JS_NewArray(context: Pointer): JsValue;
  JS_DefinePropertyValue(
    context: Pointer,
    object: JsValue,
    key: Atom,
    value: JsValue,
    flags: number,
  ): number;
  JS_DefinePropertyValueUint32(
    context: Pointer,
    array: JsValue,
    index: number,
    value: JsValue,
    flags: number,
  ): number;
  JS_ValueToAtom(context: Pointer, value: JsValue): Atom;
  JS_AtomToString(context: Pointer, atom: Atom): JsValue;
  JS_DupAtom(context: Pointer, atom: Atom): Atom;
  JS_FreeAtom(context: Pointer, atom: Atom): void;

  JS_ToFloat64(context: Pointer, outPointer: Pointer, value: JsValue): number;
  JS_ToCStringLenUTF16(context: Pointer, outLength: Pointer, value: JsValue): Pointer;
  JS_FreeCStringUTF16(context: Pointer, codeUnitsPointer: Pointer): void;
  JS_GetClassID(value: JsValue): number;
  JS_GetPrototype(context: Pointer, object: JsValue): JsValue;
  JS_GetProperty(context: Pointer, object: JsValue, key: Atom): JsValue;
  JS_GetPropertyUint32(context: Pointer, array: JsValue, index: number): JsValue;
  JS_GetOwnPropertyNames(
    context: Pointer,
    outTable: Pointer,
    outCount: Pointer,
    object: JsValue,
    flags: number,
  ): number;
  JS_FreePropertyEnum(context: Pointer, table: Pointer, propertyCount: number): void;
}
