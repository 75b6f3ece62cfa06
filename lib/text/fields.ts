// Payloads, manifests and settings are other programs' JSON: a field of the wrong type reads as absent.
import { orUndefined } from "../system/files.ts";

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** The first of `values` that is text. */
export function textOf(...values: unknown[]): string | undefined {
  return values.find((value) => typeof value === "string");
}

/** The first of `values` that is text and not empty. */
export function nameOf(...values: unknown[]): string | undefined {
  return textOf(...values.filter(Boolean));
}

/** For a field that some clients send as an object and others as its JSON. */
export function decoded(value: unknown): unknown {
  return typeof value === "string" ? orUndefined(() => JSON.parse(value)) ?? value : value;
}

export function lookUp<T>(table: Record<string, T>, key: string): T | undefined {
  return Object.hasOwn(table, key) ? table[key] : undefined;
}

/** The texts in a field that holds one or a list of them. */
export function textsOf(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}
