/** `@oldbytes/studio`: the host's types, and the parts that the studio's own views are made of. */

export { useDraft, useOnce } from "./editing";
export { blobOf, DropZone, download, FileButton } from "./files";
export { bytesInWords, hex, inWords, plural, reasonOf, spell } from "./format";
export {
  useCommands,
  useEvent,
  usePages,
  useParam,
  useQuery,
  useRedraw,
  useRevision,
  useSettled,
  useSize,
} from "./hooks";
export type * from "./host";
export { Icon, IconButton, KindIcon, SeverityIcon } from "./icon";
export { refreshed } from "./loading";
export { InspectorPane, preactView } from "./mount";
export { Split } from "./split";
export { Empty, Failure } from "./states";
export { TextBox } from "./text-box";
export type * from "./types";
export { moveByKey, Virtual, type VirtualHandle } from "./virtual";
