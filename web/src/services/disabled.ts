/**
 * Input that must not arrive. Whatever lies in an element with `aria-disabled` takes none, and unlike under
 * `inert` it keeps the focus and can be scrolled and copied from.
 */
const DOUBLE_CLICK_MILLISECONDS = 500;
const DOUBLE_CLICK_PIXELS = 4;
const EDITING = [
  "pointerdown",
  "mousedown",
  "click",
  "dblclick",
  "keydown",
  "beforeinput",
  "dragover",
  "drop",
];

let lastPress: { event: PointerEvent; dialog: HTMLDialogElement | null } | undefined;
let isStrayPress = false;

/** The second half of a double click whose first closed a dialog would hit whatever lay behind that. */
function notePress(event: PointerEvent): void {
  const first = lastPress;
  isStrayPress =
    first?.dialog?.open === false &&
    event.timeStamp - first.event.timeStamp < DOUBLE_CLICK_MILLISECONDS &&
    Math.hypot(event.x - first.event.x, event.y - first.event.y) < DOUBLE_CLICK_PIXELS;
  lastPress = { event, dialog: (event.target as Element).closest("dialog") };
}

function leadsElsewhere(event: Event): boolean {
  return (
    event instanceof KeyboardEvent &&
    (event.ctrlKey || event.metaKey || event.altKey || /^(Tab|Escape|F\d+)$/.test(event.key))
  );
}

function swallow(event: Event): void {
  const target = event.target as Element;
  if (event.type === "pointerdown") notePress(event as PointerEvent);
  if (event.type === "keydown") isStrayPress = false;
  const isStray = isStrayPress && event instanceof MouseEvent && !(event instanceof DragEvent);
  if (!isStray && (!target.closest?.("[aria-disabled=true]") || leadsElsewhere(event))) return;
  event.stopImmediatePropagation();
  const onlyMoves = event.type.endsWith("down") && !target.closest("select");
  if (isStray || !onlyMoves) event.preventDefault();
}

export function guardInput(): void {
  for (const type of EDITING) addEventListener(type, swallow, { capture: true });
}
