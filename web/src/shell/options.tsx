import { RotateCcw } from "lucide";
import { useState } from "preact/hooks";
import { Control } from "../inspector/controls";
import { Field } from "../inspector/field";
import { IconButton, inWords, type Json, reasonOf, type TypeInfo, useQuery } from "../kit";
import { edit, request, revision } from "../server/connection";
import { mayReopen } from "../services/actions";
import { Dialog } from "../services/dialog";

interface Option {
  game: string;
  name: string;
  help: string;
  type: TypeInfo;
  value: Json;
}

function OptionField({ name, help, type, value }: Option) {
  const [error, setError] = useState<unknown>();
  const commit = async (next: unknown) => {
    setError(undefined);
    try {
      if (!(await mayReopen())) throw new Error("it was left as it is");
      await edit("set_option", { name, value: next });
    } catch (refused) {
      setError(refused);
      throw refused;
    }
  };
  return (
    <>
      <Field id={`option-${name}`} name={inWords(name)} error={error}>
        <Control id={`option-${name}`} type={type} value={value} asset={{ file: "" }} commit={commit} />
        <IconButton
          of={RotateCcw}
          label={`Unset ${name}`}
          disabled={value === null}
          onClick={() => commit(null)}
        />
      </Field>
      <p class="st-option-help">{reasonOf(help)}</p>
    </>
  );
}

/** The games' own options, such as `--transform`, to change without starting again. */
export function Options() {
  const { value: options = [] } = useQuery(() => request<Option[]>("options"), [revision.value]);
  return (
    <Dialog title="Game options" class="st-options">
      <p class="st-dialog-text">The same as on the command line. They last until the studio ends.</p>
      {[...new Set(options.map(({ game }) => game))].map((game) => (
        <section key={game} class="st-form">
          <h3 class="ob-heading">{game}</h3>
          {options
            .filter((option) => option.game === game)
            .map((option) => (
              <OptionField key={option.name} {...option} />
            ))}
        </section>
      ))}
    </Dialog>
  );
}
