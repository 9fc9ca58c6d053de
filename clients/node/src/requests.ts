import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

import { create, fromJson } from '@bufbuild/protobuf';
import type { DescMessage, JsonValue, MessageShape } from '@bufbuild/protobuf';

import * as orders from './generated/tickwise/v1/order_service_pb.js';
import { ProgramSchema, ScriptSchema } from './generated/tickwise/v1/program_pb.js';
import type { ProgramJson } from './generated/tickwise/v1/program_pb.js';
import { requireObject } from './options.js';
import { pack } from './packing.js';

/** JavaScript with all the files that it can see. */
export interface Script {
  /** A key of `files`. */
  entry: string;
  files: Record<string, string | Uint8Array>;
  /** From each symbolic link that leads to a package to its real path. */
  links?: Record<string, string>;
  /** Packages that it names and that are not installed. */
  missingPackages?: string[];
  argv?: string[];
  env?: Record<string, string>;
  ioLatencyMs?: number;
}

/** JavaScript source text, the URL of a script, a script of several, or a program. */
export type Subject = string | URL | Script | ProgramJson;

/** As in RunRequest of order_service.proto. */
export interface RunOptions {
  profile?: string;
  seed?: number;
  witness?: string;
  includeEvents?: boolean;
  maxCallbacks?: number;
  maxOutputBytes?: number;
  timeLimitMs?: number;
}

/** As in SearchLimits of order_service.proto. */
export interface SearchOptions {
  profile?: string;
  maxStallMs?: number;
  maxOrders?: number;
  maxPaths?: number;
  maxCallbacks?: number;
  timeLimitMs?: number;
  ignoreClockValues?: boolean;
}

/**
 * Reads `entry`, its modules and packages, and any other `files`. The server sees no more.
 * Finding the modules takes the `tickwise` command. Without it, list them in `files`.
 */
export function readScript(entry: string | URL, files: (string | URL)[] = []): Script {
  if (/\.(json|ya?ml|txtpb|textproto)$/i.test(String(entry))) {
    throw new TypeError(
      `${entry} is a program: give its URL, and have tickwise on PATH to read it`,
    );
  }
  const paths = [entry, ...files].map((file) =>
    typeof file === 'string' ? resolve(file) : fileURLToPath(file),
  );
  const contents = Object.fromEntries(paths.map((path) => [path, readFileSync(path)]));
  const found = /\.[cm]?[jt]s$/.test(paths[0]) ? pack(paths[0])?.script : undefined;
  for (const [path, base64] of Object.entries(found?.files ?? {})) {
    contents[path] = Buffer.from(base64, 'base64');
  }
  return { entry: paths[0], ...found, files: contents } as Script;
}

/** Reads a plain object as protobuf's JSON form, which refuses a misspelt key. */
export function parse<T extends DescMessage>(schema: T, value: unknown): MessageShape<T> {
  // JSON has no undefined, and spells NaN and the infinities as strings.
  const text = JSON.stringify(value, (_, item: unknown) =>
    typeof item === 'number' && !Number.isFinite(item) ? String(item) : item,
  );
  try {
    return fromJson(schema, JSON.parse(text) as JsonValue);
  } catch (error) {
    throw new TypeError((error as Error).message, { cause: error });
  }
}

/** The command line reads it, so that a file means the same there and here. */
function fileField(path: string): orders.RunRequest['subject'] {
  const packed = /\.[cm]?[jt]s$/.test(path) ? undefined : pack(path);
  return packed ? parse(orders.RunRequestSchema, packed).subject : subjectField(readScript(path));
}

function subjectField(subject: Subject): orders.RunRequest['subject'] {
  if (subject instanceof URL) return fileField(fileURLToPath(subject));
  if (typeof subject === 'string') {
    return { case: 'script', value: create(ScriptSchema, { source: subject }) };
  }
  if (!('entry' in subject)) return { case: 'program', value: parse(ProgramSchema, subject) };
  const { files, ...rest } = subject;
  const script = parse(ScriptSchema, rest);
  for (const [path, content] of Object.entries(files)) script.files[path] = Buffer.from(content);
  return { case: 'script', value: script };
}

export function runRequest(subject: Subject, options: RunOptions): orders.RunRequest {
  requireObject(options);
  return { ...parse(orders.RunRequestSchema, options), subject: subjectField(subject) };
}

export function searchSettings({ profile, ...limits }: SearchOptions) {
  return { profile, limits: parse(orders.SearchLimitsSchema, limits) };
}

export function searchFields(subject: Subject, options: SearchOptions) {
  return { ...searchSettings(options), subject: subjectField(subject) };
}

export function splitLines(text: string): string[] {
  return text ? text.replace(/\n$/, '').split('\n') : [];
}

/** The ways to read an output: its CRs may be the script's own, or an editor's. */
export function readingsOf(observed: string | string[]): string[][] {
  if (Array.isArray(observed)) return [observed];
  const plain = observed.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');
  return [...new Set([plain.replaceAll('\r', '\n'), plain, observed])].map(splitLines);
}
