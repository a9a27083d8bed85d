/** What `studio/_views/mod.py` answers. */
import type { Arguments, Asset, Json } from "../kit";
import { edit, request } from "../server/connection";

export type Kind = "changed" | "added" | "removed";

export interface ChangedValue {
  kind: Kind;
  item: string;
  field: string;
  old: Json;
  new: Json;
  detail: string;
  place: { asset: Asset; path: string } | null;
}

/** `old` and `new` are the paths of the member, on the sides that have it. */
export interface ChangedPicture {
  title: string;
  old: string | null;
  new: string | null;
}

export interface Group {
  title: string;
  total: number;
  values?: ChangedValue[];
  pictures?: ChangedPicture[];
}

export interface ChangedFile {
  file: string;
  kind: Kind;
  groups: Group[];
}

export interface About {
  name: string;
  version: string;
  description: string;
}

export interface Changes {
  files: ChangedFile[];
  patches: About[];
}

export function ask<T>(action: string, args: Arguments): Promise<T> {
  return request("mod", { action, arguments: args });
}

export function change<T>(action: string, args: Arguments): Promise<T> {
  return edit("mod", { action, arguments: args });
}
