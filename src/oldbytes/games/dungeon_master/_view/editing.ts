/** The state of the view, and everything that can be done in it. The panes only call this. */
import { type Host, useEvent, useQuery, useRevision } from "@oldbytes/studio";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import {
  type Address,
  contains,
  type Entry,
  freeCell,
  isHolder,
  isItem,
  isWall,
  type Place,
  type Point,
  pathOf,
  type Scene,
  type Spot,
  type Thing,
  thingsAt,
} from "./model";
import type { Brush } from "./signs";

export type Tool = "select" | "party" | Brush;

/** A thing that waits for a square, which may be on another map. */
export interface Errand {
  verb: "aim" | "move";
  thing: Thing;
}

/** The selection, which is the studio's path read as a place. Undefined until that is known. */
function usePlace(host: Host) {
  const [place, setPlace] = useState<Place>();
  const told = useRef<string | undefined>(undefined);
  const select = (next: Place) => {
    told.current = pathOf(next);
    setPlace(next);
    host.select(told.current);
  };
  const follow = async (path: string) => {
    told.current = path;
    // If the dungeon cannot be read, loading the scene says why.
    const found = await host.call<Place | null>("place", { path }).catch(() => null);
    if (told.current === path) setPlace((old) => found ?? old ?? { map: 0 });
  };
  const show = (path: string) => {
    const followed = follow(path);
    host.select(path);
    return followed;
  };
  useEvent(host, "select", (path) => path !== told.current && follow(path));
  useLayoutEffect(() => void follow(host.selection), []);
  return { place, select, show };
}

export function useEditing(host: Host) {
  const revision = useRevision(host);
  const { place, select, show } = usePlace(host);
  const [tool, setTool] = useState<Tool>("select");
  const [errand, setErrand] = useState<Errand | null>(null);
  const { value: scene, error } = useQuery(
    async () => place && host.call<Scene>("scene", { map: place.map }),
    [place?.map, revision],
  );
  // A new lever or plate asks for its target as soon as the map has it.
  const [unaimed, setUnaimed] = useState<string>();
  useLayoutEffect(() => {
    const thing = scene?.plan.things.find(({ path }) => path === unaimed);
    if (!thing) return;
    setUnaimed(undefined);
    setTool("select");
    setErrand({ verb: "aim", thing });
  }, [scene, unaimed]);
  if (!scene || !place) return { error };

  const { plan } = scene;
  const map = plan.number;
  const thing = plan.things.find(({ path }) => path === place.thing);
  const chosen = place.map === map && place.square && contains(plan, ...place.square) ? place.square : null;
  const square: Point | null = thing ? [thing.x, thing.y] : chosen;
  const around = plan.things.find(({ name }) => name === thing?.inside);
  const selectThing = (it: Thing) => select({ map, square: [it.x, it.y], thing: it.path });
  const selectSquare = (x: number, y: number) => select({ map, square: [x, y] });

  const move = async (moved: Thing, { inside, ...spot }: Spot) => {
    if (inside) await host.run("move_thing", { thing: moved.name, inside: inside.name });
    else await host.call("move", { thing: moved.name, map, ...spot });
    select({ map, square: [spot.x, spot.y], thing: moved.path });
  };
  const finish = async ({ verb, thing: subject }: Errand, spot: Spot) => {
    const { x, y } = spot;
    if (verb === "move") await move(subject, { ...spot, inside: isItem(subject) ? spot.inside : undefined });
    else
      await host.run("wire", {
        thing: subject.name,
        map,
        x,
        y,
        cell: isWall(plan, x, y) ? (spot.cell ?? freeCell(plan, x, y)) : 0,
      });
    setErrand(null);
    await show(subject.path);
  };
  const paint = ({ element, fields }: Brush, squares: Point[]) =>
    host.call<string | null>("paint", { map, squares, element, up: !!fields.up });
  /** Where a new item goes: into the selected chest or creature, or beside the selected item in one. */
  const holder = thing && isHolder(thing) ? thing : around;

  const editing = {
    host,
    scene,
    plan,
    square,
    thing,
    holder,
    tool,
    errand,
    select,
    selectThing,
    selectSquare,
    show,
    move,
    paint,
    goTo: ([number, x, y]: Address) => scene.maps[number] && select({ map: number, square: [x, y] }),
    showMap: (number: number) => scene.maps[number] && select({ map: number }),
    take(next: Tool) {
      setErrand(null);
      setTool(next);
    },
    begin(verb: Errand["verb"]) {
      if (!thing || (verb === "aim" && !scene.controls[thing.name]?.aimable)) return;
      setTool("select");
      setErrand({ verb, thing });
    },
    /** What a click or Enter does on a square. */
    apply(spot: Spot): unknown {
      const { x, y } = spot;
      if (errand) return finish(errand, spot);
      if (tool === "party") return host.call("start_party", { map, x, y });
      if (tool !== "select") return paint(tool, [[x, y]]);
      const here = thingsAt(plan, x, y);
      const next = here[(thing ? here.indexOf(thing) : -1) + 1];
      return next ? selectThing(next) : selectSquare(x, y);
    },
    /** One step out: of the errand, the tool, the thing, the square. */
    escape() {
      if (errand) {
        setErrand(null);
        void show(errand.thing.path);
      } else if (tool !== "select") setTool("select");
      else select({ map, square: thing && square });
    },
    async add(entry: Entry, index: number) {
      if (!square) return;
      const [x, y] = square;
      const inside = isItem(entry) ? holder?.name : undefined;
      const cell = isWall(plan, x, y) || isItem(entry) ? freeCell(plan, x, y) : 0;
      const path = await host.call<string>("add", { entry: index, map, x, y, cell, inside });
      if (!inside) select({ map, square, thing: path });
      if (entry.needs_target) setUnaimed(path);
    },
    async remove() {
      if (!thing) return;
      await host.call("remove", { thing: thing.name });
      select({ map, square, thing: around?.path });
    },
  };
  return { editing };
}

export type Editing = NonNullable<ReturnType<typeof useEditing>["editing"]>;
