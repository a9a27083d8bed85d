/** The WebSocket to the server: requests, news, and connecting again after it is lost. */
import { batch, signal } from "@preact/signals";
import { type Arguments, bytesInWords, type Problem, type Refusal } from "../kit";
import type { News, PlacedProblem, State } from "./types";

/** Every address starts with the token, as this module's own does. */
export const BASE = new URL("..", import.meta.url);

const SLOW_MILLISECONDS = 2500;

export const state = signal<State | null>(null);
export const online = signal(true);
/** Rises whenever what is on screen may be out of date. */
export const revision = signal(0);
/** The server has had work for a while, and has said nothing. */
export const stalled = signal(false);
/** How many edits were sent and not answered. What a view's backend does is not known until it answers. */
export const editsUnderway = signal(0);

/** A request was refused because it would break the game. If the answer is yes, it is made again and allowed. */
interface Question {
  problems: PlacedProblem[];
  isSave: boolean;
  answer(allow: boolean): void;
}

export const hazards = signal<Question[]>([]);

interface Waiting {
  resolve(result: never): void;
  reject(error: Refusal, hazards?: PlacedProblem[]): void;
}

const waiting = new Map<number, Waiting>();
const listeners = new Set<(news: News) => void>();
let socket: WebSocket;
let greeted = false;
let unsent: string[] = [];
let lastId = 0;
let uploadBytes = Number.POSITIVE_INFINITY;
let stallTimer: number | undefined;
let sending: Promise<unknown> = Promise.resolve();

export function refusal({ place, ...problem }: PlacedProblem): Refusal {
  return Object.assign(new Error(problem.message), { name: "Refusal" as const, problem, place });
}

function ownRefusal(code: string, message: string): Refusal {
  const nowhere: Omit<Problem, "code" | "message" | "severity"> = {
    file: null,
    where: null,
    offset: null,
    line: null,
    column: null,
  };
  return refusal({ ...nowhere, code, message, severity: "error", place: "" });
}

export function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && error.name === "Refusal";
}

export function listen(listener: (news: News) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function watchForStall(): void {
  clearTimeout(stallTimer);
  stalled.value = false;
  if (waiting.size) stallTimer = setTimeout(() => (stalled.value = online.value), SLOW_MILLISECONDS);
}

function hear(news: News): void {
  const again = news.event === "hello" && state.value !== null;
  if (news.event === "hello") {
    [greeted, uploadBytes, online.value] = [true, news.uploadBytes, true];
    for (const text of unsent.splice(0)) socket.send(text);
  }
  if (news.event === "hello" || news.event === "state") {
    batch(() => {
      if (again || news.state.revision !== state.value?.revision) revision.value += 1;
      state.value = news.state;
    });
  }
  for (const listener of [...listeners]) listener(again ? { event: "reconnect" } : news);
}

function receive(event: MessageEvent<string>): void {
  const message = JSON.parse(event.data);
  if (message.event) {
    hear(message);
    return;
  }
  const asker = waiting.get(message.id);
  waiting.delete(message.id);
  watchForStall();
  if (message.error) asker?.reject(refusal(message.error), message.hazards);
  else asker?.resolve(message.result as never);
}

export function connect(attempt = 0): void {
  socket = new WebSocket(new URL("socket", BASE).href.replace(/^http/, "ws"));
  socket.onmessage = receive;
  socket.onclose = () => {
    const next = greeted ? 0 : attempt + 1;
    if (greeted) {
      // An edit may or may not have arrived, so none is sent twice. The page refreshes when it is back.
      for (const asker of waiting.values()) asker.reject(ownRefusal("offline", "the connection was lost"));
      waiting.clear();
      unsent = [];
    }
    [greeted, online.value] = [false, false];
    watchForStall();
    setTimeout(() => connect(next), Math.min(200 * 2 ** next, 4000));
  };
}

function base64(blob: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(ownRefusal("storage", "the file could not be read"));
    reader.readAsDataURL(new Blob([blob]));
  });
}

async function encode(message: unknown): Promise<string> {
  const files = new Map<unknown, Blob>();
  const plain = JSON.stringify(message, (_, value) => {
    if (!(value instanceof Blob || value instanceof Uint8Array)) return value;
    files.set(value, new Blob([value as BlobPart]));
    return null;
  });
  const size = [...files.values()].reduce((sum, file) => sum + file.size, 0);
  if (size > uploadBytes) {
    const sizes = `${bytesInWords(size)}, over the limit of ${bytesInWords(uploadBytes)}`;
    throw ownRefusal(
      "limit",
      `the file has ${sizes}; if that is right, start the studio with --limit upload-bytes=${size}`,
    );
  }
  const texts = new Map<unknown, string>();
  for (const [value, file] of files) texts.set(value, await base64(file));
  if (!texts.size) return plain;
  return JSON.stringify(message, (_, value) => (texts.has(value) ? { $bytes: texts.get(value) } : value));
}

function askAbout(problems: PlacedProblem[], isSave: boolean): Promise<boolean> {
  return new Promise((resolve) => {
    const answer = (allow: boolean) => {
      hazards.value = hazards.peek().filter((other) => other.answer !== answer);
      resolve(allow);
    };
    hazards.value = [...hazards.peek(), { problems, isSave, answer }];
  });
}

/** Requests reach the server in the order in which they were made. While offline, they wait. */
export function request<T>(method: string, args: Arguments = {}, allow: string[] = []): Promise<T> {
  return new Promise((resolve, reject) => {
    const id = ++lastId;
    const refuse = async (error: Refusal, problems?: PlacedProblem[]) => {
      if (!problems || !(await askAbout(problems, method === "save"))) return reject(error);
      resolve(request(method, args, [...allow, ...problems.map(({ code }) => code)]));
    };
    const send = (text: string) => {
      waiting.set(id, { resolve, reject: refuse });
      if (waiting.size === 1) watchForStall();
      // A socket that is closing takes nothing more, some time before it says that it has closed.
      if (greeted && socket.readyState === WebSocket.OPEN) socket.send(text);
      else unsent.push(text);
    };
    sending = sending.then(() => encode({ id, method, arguments: args, allow })).then(send, reject);
  });
}

/** A request that changes something. It is not kept for a server that may never come back. */
export async function edit<T>(method: string, args: Arguments = {}): Promise<T> {
  if (!online.peek()) throw ownRefusal("offline", "the studio cannot be reached, so nothing was changed");
  editsUnderway.value = editsUnderway.peek() + 1;
  try {
    return await request(method, args);
  } finally {
    editsUnderway.value = editsUnderway.peek() - 1;
  }
}

export function address(route: string, query: Record<string, string>): string {
  return `${BASE.pathname}${route}?${new URLSearchParams({ ...query, revision: String(revision.peek()) })}`;
}
