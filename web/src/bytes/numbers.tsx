/** Every place where a number is stored, by type. */
import { Search } from "lucide";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Empty, Failure, hex, Icon, useQuery, useSettled } from "../kit";
import { request, revision } from "../server/connection";
import { nameOf } from "../server/documents";
import type { OpenAsset } from "../server/types";
import { byteOrder, selectBytes } from "./selection";

interface Form {
  type: string;
  order: string;
  size: number;
  offsets: number[];
  hasMore: boolean;
}

export function Numbers({ asset, isShowing }: { asset: OpenAsset; isShowing: boolean }) {
  const [text, setText] = useState("");
  const typed = useSettled(text.trim(), 250);
  const { value: forms, error } = useQuery(
    async () =>
      isShowing && typed ? request<Form[]>("find_number", { asset: nameOf(asset), typed }) : undefined,
    [isShowing, typed, revision.value],
  );
  const box = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => box.current?.select(), [isShowing]);
  if (!isShowing) return null;
  return (
    <section class="ob-pane" aria-label="Places of a number">
      <div class="ob-toolbar">
        <label class="ob-search">
          <Icon of={Search} />
          <input
            class="ob-input"
            ref={box}
            aria-label="Number to find"
            placeholder="1500, -3, 0x1F, 2.5"
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
        </label>
        <span class="ob-grow ob-clip ob-muted">A number that the game shows, such as your gold.</span>
      </div>
      {!!error && <Failure error={error} title="That is no number" />}
      {forms?.length === 0 && <Empty icon={Search} title={`${typed} was not found`} />}
      <dl class="ob-scroll st-places">
        {forms?.map(({ type, order, size, offsets, hasMore }) => (
          <div key={type + order}>
            <dt class="ob-muted">{size > 1 ? `${type}, ${order}-endian` : type}</dt>
            <dd>
              {offsets.map((offset) => (
                <button
                  type="button"
                  key={offset}
                  class="ob-mono"
                  onClick={() => {
                    selectBytes(offset, size);
                    if (size > 1) byteOrder.value = order;
                  }}
                >
                  0x{hex(offset)}
                </button>
              ))}
              {hasMore && <span class="ob-muted">and more after these {offsets.length}</span>}
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
