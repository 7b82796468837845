/** Java's conversions, where JavaScript's differ. A float is held as its bits. */

const buffer = new ArrayBuffer(8);
const ints = new Int32Array(buffer);
const floats = new Float32Array(buffer);
const longs = new BigInt64Array(buffer);
const doubles = new Float64Array(buffer);

export function fromF(bits: number): number {
  ints[0] = bits;
  return floats[0];
}

export function toF(value: number): number {
  floats[0] = value;
  return ints[0];
}

export function fromD(bits: bigint): number {
  longs[0] = bits;
  return doubles[0];
}

export function toD(value: number): bigint {
  doubles[0] = value;
  return longs[0];
}

export function toInt(value: number): number {
  return Math.max(-0x80000000, Math.min(0x7fffffff, value)) | 0;
}

export function toLong(value: number): bigint {
  if (value >= 2 ** 63) return 2n ** 63n - 1n;
  return Number.isNaN(value) ? 0n : BigInt(Math.trunc(Math.max(-(2 ** 63), value)));
}

/** A double that rounds to the same float as `value`. A sticky bit stands for those that do not fit. */
export function longToFloat(value: bigint): number {
  if (BigInt.asIntN(54, value) === value) return Number(value);
  return Number((value >> 11n) | (value & 0x7ffn ? 1n : 0n)) * 2048;
}

export function order<N extends number | bigint>(a: N, b: N, unordered: number): number {
  return a < b ? -1 : a > b ? 1 : a === b ? 0 : unordered;
}
