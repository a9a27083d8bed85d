import {
  Binary,
  CircleX,
  Clapperboard,
  File,
  FileWarning,
  Folder,
  type IconNode,
  Image,
  Info,
  Languages,
  Package,
  Palette,
  Table,
  TriangleAlert,
  Type,
  Volume2,
} from "lucide";
import { h } from "preact";
import { useOnce } from "./editing";
import type { Severity } from "./host";
import type { AssetKind } from "./types";

/** One of the icons of the package `lucide`, as inline SVG in the colour of the text. */
export function Icon({ of, class: extra = "" }: { of: IconNode; class?: string }) {
  return (
    <svg class={`ob-icon ${extra}`} viewBox="0 0 24 24" aria-hidden="true">
      {of.map(([tag, attributes]) => h(tag, attributes))}
    </svg>
  );
}

interface IconButtonProps {
  of: IconNode;
  label: string;
  /** Shown in the tool tip, after the label. */
  detail?: string;
  disabled?: boolean;
  pressed?: boolean;
  /** For an edit that a double click must not make twice. */
  once?: boolean;
  onClick(event: MouseEvent): unknown;
}

export function IconButton({ of, label, detail, disabled, pressed, once, onClick }: IconButtonProps) {
  const [runOnce, isBusy] = useOnce(onClick);
  return (
    <button
      type="button"
      class="ob-button ob-quiet ob-square"
      aria-label={label}
      aria-pressed={pressed}
      title={detail ? `${label}: ${detail}` : label}
      disabled={disabled}
      aria-disabled={isBusy || undefined}
      onClick={once ? runOnce : onClick}
    >
      <Icon of={of} />
    </button>
  );
}

const KINDS: Record<AssetKind, IconNode> = {
  folder: Folder,
  archive: Package,
  picture: Image,
  palette: Palette,
  font: Type,
  animation: Clapperboard,
  sound: Volume2,
  table: Table,
  messages: Languages,
  data: Binary,
  unknown: File,
  broken: FileWarning,
};

export function KindIcon({ kind }: { kind: AssetKind }) {
  return <Icon of={KINDS[kind]} class={`st-kind-${kind}`} />;
}

const SEVERITIES: Record<Severity, IconNode> = { error: CircleX, warning: TriangleAlert, note: Info };

export function SeverityIcon({ severity }: { severity: Severity }) {
  return <Icon of={SEVERITIES[severity]} class={`ob-${severity}`} />;
}
