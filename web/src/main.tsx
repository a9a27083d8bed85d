import "./styles/index.css";
import { render } from "preact";
import { plural } from "./kit";
import { Mod } from "./mod/mod";
import { connect, edit, isRefusal, listen } from "./server/connection";
import { revertAll, save, togglePanel } from "./services/actions";
import { type Offered, offer } from "./services/commands";
import { showDialog } from "./services/dialog";
import { guardInput } from "./services/disabled";
import { notify, report, warn } from "./services/notices";
import { open, route } from "./services/route";
import { switchTheme } from "./services/theme";
import { App } from "./shell/app";
import { Options } from "./shell/options";
import { Palette, Shortcuts } from "./shell/palette";
import { check, keepChecking } from "./shell/problems";

const COMMANDS: Offered[] = [
  { group: "Edit", title: "Save", keys: "Mod+S", run: () => save() },
  { group: "Edit", title: "Undo", keys: "Mod+Z", run: () => edit("undo") },
  { group: "Edit", title: "Redo", keys: "Mod+Shift+Z", also: "Mod+Y", run: () => edit("redo") },
  { group: "Edit", title: "Discard all unsaved changes…", run: revertAll },
  { group: "Edit", title: "Check everything", run: () => check(true) },
  {
    group: "Go",
    title: "Commands and assets",
    keys: "Mod+K",
    also: "Mod+P",
    run: () => showDialog(<Palette />),
  },
  { group: "Show", title: "Problems", keys: "Alt+P", run: () => togglePanel("problems") },
  { group: "Show", title: "Unsaved changes", keys: "Alt+C", run: () => togglePanel("changes") },
  { group: "Show", title: "Keyboard shortcuts", keys: "?", run: () => showDialog(<Shortcuts />) },
  { group: "Show", title: "Your mod: differences and patches…", run: () => showDialog(<Mod />) },
  { group: "Show", title: "Game options…", run: () => showDialog(<Options />) },
  { group: "Show", title: "Switch between light and dark", run: switchTheme },
];
for (const command of COMMANDS) offer(command);

listen((news) => {
  if (news.event === "warning") warn(news.problem);
  if (news.event !== "hello") return;
  const { onlyFile, unsavedCount } = news.state;
  if (onlyFile && !route.value.asset) open({ asset: { file: onlyFile } }, false);
  if (unsavedCount && !route.value.detached)
    notify(`The studio still holds ${plural(unsavedCount, "unsaved change")}.`);
});

addEventListener("unhandledrejection", (event) => {
  if (isRefusal(event.reason)) event.preventDefault();
  report(event.reason);
});

// A file dropped where nothing takes it would otherwise be opened, and perhaps run, by the browser.
for (const name of ["dragover", "drop"] as const) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = "none";
  });
}

guardInput();
connect();
keepChecking();
render(
  <App />,
  document.body.appendChild(Object.assign(document.createElement("div"), { className: "st-app" })),
);
