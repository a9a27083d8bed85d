interface AdderProps {
  label: string;
  choices: [value: string, title: string][];
  add(value: string): unknown;
}

/** A menu of things to add. */
export function Adder({ label, choices, add }: AdderProps) {
  return (
    <select
      class="ob-input ob-grow"
      aria-label={label}
      disabled={!choices.length}
      value=""
      onChange={({ currentTarget }) => {
        add(currentTarget.value);
        currentTarget.value = "";
        currentTarget.blur();
      }}
    >
      <option value="" hidden>
        {label}…
      </option>
      {choices.map(([value, title]) => (
        <option key={value} value={value}>
          {title}
        </option>
      ))}
    </select>
  );
}
