import { useRef, useState } from "preact/hooks";
import { Control } from "../inspector/controls";
import { Field } from "../inspector/field";
import {
  type Arguments,
  type Asset,
  FileButton,
  inWords,
  type Json,
  type OperationInfo,
  useOnce,
  useRedraw,
} from "../kit";
import { isRefusal } from "../server/connection";
import { documentApi } from "../server/documents";
import { closeDialog, Dialog, FormFoot, showDialog } from "../services/dialog";
import { notify, report } from "../services/notices";

interface FormProps {
  asset: Asset;
  operation: OperationInfo;
  given: Arguments;
}

export function askOperation(asset: Asset, operation: OperationInfo, given: Arguments = {}): void {
  showDialog(<OperationForm key={operation.name} asset={asset} operation={operation} given={given} />);
}

function OperationForm({ asset, operation, given }: FormProps) {
  const switches = operation.parameters.filter(({ required, type }) => required && type.kind === "bool");
  const values = useRef<Arguments>({
    ...Object.fromEntries(switches.map(({ name }) => [name, false])),
    ...given,
  });
  const redraw = useRedraw();
  const [error, setError] = useState<unknown>();
  const where = isRefusal(error) ? error.problem.where : null;
  const faulty = operation.parameters.find(({ name }) => name === where);

  const form = useRef<HTMLFormElement>(null);
  const [apply, isBusy] = useOnce(async () => {
    try {
      const label = await documentApi(asset).run(operation.name, values.current);
      if (form.current) closeDialog();
      if (label === null) notify("It was so already; nothing changed.");
    } catch (refused) {
      if (form.current) setError(refused);
      else report(refused);
    }
  });
  const submit = (event: Event) => {
    event.preventDefault();
    void apply();
  };
  const fields = operation.parameters.map(({ name, required, type }) => {
    const value = values.current[name];
    const keep = async (next: unknown) => {
      values.current[name] = next === "" && !required ? undefined : next;
      redraw();
    };
    const id = `argument-${name}`;
    const label = inWords(name) + (required ? "" : " (optional)");
    return (
      <Field
        key={name}
        id={id}
        name={label}
        hint={type.help}
        error={faulty?.name === name ? error : undefined}
      >
        {type.kind === "bytes" ? (
          <FileButton label={value instanceof File ? value.name : "Choose a file…"} onFile={keep} />
        ) : (
          <Control id={id} type={type} value={(value ?? null) as Json} asset={asset} commit={keep} />
        )}
      </Field>
    );
  });
  return (
    <Dialog title={inWords(operation.name)}>
      <form ref={form} onSubmit={submit}>
        {operation.help && <p class="st-dialog-text">{operation.help.replaceAll("``", "")}</p>}
        <div class="st-form">{fields}</div>
        <FormFoot verb="Apply" error={!faulty && error} isBusy={isBusy} />
      </form>
    </Dialog>
  );
}
