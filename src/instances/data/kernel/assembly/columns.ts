// Access to the instance table's columns, and to the list of slots that a call is about.
import { Area, Column, FULL_SIZE } from '../layout';

export function addressOf(column: i32): i32 {
    return load<i32>(column << 2);
}

export function slotAt(index: i32): i32 {
    return load<i32>(index << 2, Area.Slots * 4);
}

/** Repeats the last word of a list up to a multiple of four, so that every lane has real work. */
export function padList(area: i32, count: i32): void {
    for (let i = count; i & 3; i++) store<i32>((area + i) << 2, load<i32>((area + i - 1) << 2));
}

/** From a column of three floats. The fourth lane is whatever follows. */
export function loadVector(column: i32, slot: i32): v128 {
    return v128.load(addressOf(column) + slot * 12);
}

export function storeVector(column: i32, slot: i32, value: v128): void {
    const at = addressOf(column) + slot * 12;
    v128.store64_lane(at, value, 0);
    v128.store32_lane(at, value, 2, 8);
}

export function loadRotation(slot: i32): v128 {
    return v128.load(addressOf(Column.Rotation) + (slot << 4));
}

export function storeRotation(slot: i32, value: v128): void {
    v128.store(addressOf(Column.Rotation) + (slot << 4), value);
}

export function loadByte(column: i32, slot: i32): i32 {
    return load<u8>(addressOf(column) + slot);
}

/** The share of its size that an instance is drawn at, from the `shrink` column's value in each lane. */
export function drawnShare(shrink: v128): v128 {
    return f32x4.div(f32x4.convert_i32x4_s(shrink), f32x4.splat(f32(FULL_SIZE)));
}

export function colorOf(slot: i32, showsStates: bool): i32 {
    if (showsStates) return load<i32>(loadByte(Column.State, slot) << 2, Area.StateColors * 4);
    return load<i32>(addressOf(Column.Color) + (slot << 2));
}
