import type { Asset, Host } from "../kit";
import { address, edit, request } from "./connection";

/** Just the two fields that name an asset. */
export function nameOf({ file, member = "" }: Asset): Required<Asset> {
  return { file, member };
}

export function keyOf(asset: Asset): string {
  return JSON.stringify(nameOf(asset));
}

type DocumentApi = Pick<Host, "get" | "set" | "insert" | "remove" | "run" | "fileUrl">;

export function documentApi(named: Asset): DocumentApi {
  const asset = nameOf(named);
  return {
    get: (path) => request("get", { asset, path }),
    set: (path, value) => edit("set", { asset, path, value }),
    insert: (path, index, value) => edit("insert", { asset, path, index, value }),
    remove: (path, index) => edit("remove", { asset, path, index }),
    run: (operation, args = {}) => edit("run", { asset, operation, arguments: args }),
    fileUrl: () => address("file", asset),
  };
}
