/** Turning what was found out into a declaration, which the file is then read with. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Field } from "../inspector/field";
import { type Arguments, hex, reasonOf, useOnce } from "../kit";
import { edit } from "../server/connection";
import { nameOf } from "../server/documents";
import type { OpenAsset } from "../server/types";
import { mayReopen } from "../services/actions";
import { closeDialog, Dialog, FormFoot, showDialog } from "../services/dialog";
import { notify } from "../services/notices";
import { open } from "../services/route";
import { byteOrder, type Selection } from "./selection";

const TYPES = "u8 i8 u16 i16 u24 u32 i32 u64 i64 f32 f64 text bytes".split(" ");

/** Resolves to whether it was done. */
export async function declare(method: string, args: Arguments, next = "It is declared."): Promise<boolean> {
  if (!(await mayReopen())) return false;
  const layout = await edit<string>(method, args);
  notify(`${next} Another time, open the file with --layout ${layout}`);
  return true;
}

export function askField(asset: OpenAsset, selection: Selection | undefined, onMade: () => void): void {
  if (asset.whyUndeclarable) notify(reasonOf(asset.whyUndeclarable));
  else if (selection?.anchor !== null) notify("Select some of the stored bytes first.");
  else showDialog(<ValueForm {...{ asset, selection, onMade }} />);
}

interface Shown {
  offset: number;
  size: number;
  height: number;
  look: Arguments;
}

export function askPicture(asset: OpenAsset, shown: Shown, onMade: () => void): void {
  showDialog(<PictureForm {...{ asset, shown, onMade }} />);
}

interface FormProps {
  asset: OpenAsset;
  method: string;
  offset: number;
  onMade(): void;
  /** The other arguments, from what the form holds. */
  more(typed: Record<string, unknown>): Arguments;
  children: ComponentChildren;
}

function Form({ asset, method, offset, onMade, more, children }: FormProps) {
  const [error, setError] = useState<unknown>();
  const [make, isBusy] = useOnce(async (form: HTMLFormElement) => {
    const typed = Object.fromEntries(new FormData(form));
    const name = String(typed.called).trim();
    try {
      if (!(await declare(method, { asset: nameOf(asset), name, offset, ...more(typed) }))) return;
    } catch (refused) {
      return setError(refused);
    }
    closeDialog();
    onMade();
    open({ view: "bytes", path: name });
  });
  return (
    <Dialog title={`Make a field at 0x${hex(offset)}`}>
      <form onSubmit={(event) => [event.preventDefault(), make(event.currentTarget)]}>
        <p class="st-dialog-text">
          {asset.format === "unknown"
            ? "This starts a declaration, as a new Python file beside this one."
            : "This adds a line to the declaration's file."}
        </p>
        <div class="st-form">
          <Field id="new-name" name="Name">
            <input id="new-name" name="called" class="ob-input" required autocomplete="off" />
          </Field>
          {children}
        </div>
        <FormFoot verb="Make it" error={error} isBusy={isBusy} />
      </form>
    </Dialog>
  );
}

function ValueForm({ asset, selection, onMade }: { asset: OpenAsset; selection: Selection; onMade(): void }) {
  const { offset, encoding } = selection;
  const [size, setSize] = useState(selection.size);
  const [type, setType] = useState(TYPES.find((name) => name === `u${8 * size}`) ?? "bytes");
  const bytesOf = (name: string) => Number(name.slice(1)) / 8 || 1;
  const choose = (name: string) => [setType(name), setSize(Math.max(size, bytesOf(name)))];
  const items = size / bytesOf(type);
  return (
    <Form
      {...{ asset, offset, onMade }}
      method="make_field"
      more={() => ({ size, type, order: byteOrder.value, encoding })}
    >
      <Field id="new-type" name="Type">
        <select
          id="new-type"
          class="ob-input"
          value={type}
          onChange={(event) => choose(event.currentTarget.value)}
        >
          {TYPES.map((name) => (
            <option key={name} value={name}>
              {name === "text" ? `text in ${encoding}` : name}
              {name === type &&
                /\d/.test(name) &&
                Number.isInteger(items) &&
                items > 1 &&
                `, a list of ${items}`}
            </option>
          ))}
        </select>
      </Field>
      <Field id="new-size" name="Size in bytes">
        <input
          id="new-size"
          class="ob-input"
          type="number"
          min={1}
          required
          value={size || ""}
          onInput={(event) => setSize(Number(event.currentTarget.value))}
        />
      </Field>
      {bytesOf(type) > 1 && (
        <Field id="new-order" name="Byte order">
          <select
            id="new-order"
            class="ob-input"
            value={byteOrder.value}
            onChange={(event) => (byteOrder.value = event.currentTarget.value)}
          >
            {["little", "big"].map((order) => (
              <option key={order} value={order}>
                {order}-endian
              </option>
            ))}
          </select>
        </Field>
      )}
    </Form>
  );
}

function PictureForm({ asset, shown, onMade }: { asset: OpenAsset; shown: Shown; onMade(): void }) {
  const { offset, size, height, look } = shown;
  return (
    <Form
      {...{ asset, offset, onMade }}
      method="make_picture"
      more={({ rows }) => ({ size: (size / height) * Number(rows), look })}
    >
      <Field id="new-height" name="Height">
        <input
          id="new-height"
          name="rows"
          class="ob-input"
          type="number"
          min={1}
          max={height}
          required
          defaultValue={height}
        />
      </Field>
    </Form>
  );
}
