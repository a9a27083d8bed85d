/** The level editor, and the preview of a project's other files. */
import { type Mount, preactView } from "@oldbytes/studio";
import { Preview } from "./preview";
import "./style.css";

export const mount: Mount = async (element, host) => {
  // The two views load this module under two addresses, and three.js must start only once.
  const view = host.asset.format === "actors/level" ? (await import("./level")).Level : Preview;
  return preactView(view)(element, host);
};
