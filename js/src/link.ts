import type { AnyModel } from "@anywidget/types";
import type { Pose } from "./camera";
import { type Frame, merge, type Size, type Uniforms, type Vector } from "./frame";

/** While the user drags, Python hears of it this often, in milliseconds. */
const INPUT_INTERVAL = 30;

/** What the user has changed in the picture. */
export interface Input {
  camera?: Pose;
  view?: string;
  divider?: number;
  handle?: { index: number; position: Vector };
  pick?: [number, number] | null;
  clock?: { frame: number; epoch: number };
}

export interface Request {
  id: string;
  /** Absent: the picture as it is shown. */
  texture?: string;
  channels: number;
  size?: Size;
  uniforms?: Uniforms;
}

type Message = { type: "patch"; base: number; patch: Partial<Frame>; arrays: string[] } | ({ type: "read" } & Request);

/** The conversation with Python: the frame that it describes, with the user's input on top until it has caught up. */
export class Link extends EventTarget {
  private described: Frame;
  private ahead: Input = {};
  private unsent: Input = {};
  private token?: string;
  private timer?: number;

  constructor(
    private model: AnyModel<{ _frame: Frame }>,
    onRead: (request: Request) => void,
  ) {
    super();
    const requests = new Set<string>();
    this.described = { ...model.get("_frame") };
    model.on("change:_frame", () => this.take({ ...model.get("_frame") }));
    model.on("msg:custom", (message: Message, buffers: DataView[]) => {
      if (message.type === "read") {
        // Python repeats its requests to a page that has just arrived.
        if (!requests.has(message.id)) onRead(message);
        return requests.add(message.id);
      }
      const { version } = this.described;
      if (message.base > version) return this.send({ type: "resend" });
      if (message.base < version || message.patch.version === version) return;
      const arrays = Object.fromEntries(message.arrays.map((name, index) => [name, buffers[index]]));
      const frame = merge(merge(this.described, message.patch), { arrays });
      Object.assign(model.get("_frame"), frame); // In place, so that it is saved with the notebook but not sent back.
      this.take(frame);
    });
    this.send({ type: "hello" });
  }

  get frame(): Frame {
    return this.described;
  }

  get camera(): Frame["camera"] {
    return { ...this.frame.camera, ...this.ahead.camera };
  }

  get view(): string {
    const { view } = this.ahead;
    return view && view in this.frame.views ? view : this.frame.picture.view;
  }

  get divider(): number | undefined {
    const { divider } = this.frame.picture;
    return divider && (this.ahead.divider ?? divider.at);
  }

  get handles(): Frame["picture"]["handles"] {
    const moved = this.ahead.handle;
    return this.frame.picture.handles.map((handle, index) =>
      index === moved?.index ? { ...handle, ...moved } : handle,
    );
  }

  input(input: Input): void {
    Object.assign(this.ahead, input);
    Object.assign(this.unsent, input);
    this.token = Math.random().toString(36).slice(2);
    // The camera moves without Python, whose work would only compete with the frame. All else waits for its answer.
    if (input.camera) this.timer ??= setTimeout(() => this.flush(), INPUT_INTERVAL);
    else if (this.timer === undefined) this.flush();
    this.dispatchEvent(new Event("change"));
  }

  /** Sends input that is waiting, so that it reaches Python ahead of whatever is sent next. */
  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!Object.keys(this.unsent).length) return;
    this.send({ type: "input", token: this.token, ...this.unsent });
    this.unsent = {};
    this.timer = setTimeout(() => this.flush(), INPUT_INTERVAL);
  }

  send(message: object, buffers: ArrayBuffer[] = []): void {
    try {
      this.model.send(message, undefined, buffers);
    } catch {
      // The kernel is gone. The picture carries on without it.
    }
  }

  private take(frame: Frame): void {
    this.described = frame;
    if (frame.picture.heard === this.token) this.ahead = {};
    this.dispatchEvent(new Event("change"));
  }
}
