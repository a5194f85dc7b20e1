import { project, slide } from "../camera";
import type { Link } from "../link";
import { element, labelled } from "./element";
import { ARROWS, KEY_STEP } from "./gestures";

/** Pixels at the top that handles keep out of, so that the menu cannot cover one. */
const MENU = 52;

/** Draggable points over the picture. One that is out of sight waits at the edge nearest to it. */
export class Handles {
  readonly element = element("div", "handles");

  constructor(private link: Link) {}

  update(): void {
    const { handles, camera, frame } = this.link;
    const buttons = this.element.children as HTMLCollectionOf<HTMLElement>;
    while (buttons.length > handles.length) buttons[handles.length].remove();
    while (buttons.length < handles.length) this.element.append(this.button(buttons.length));
    const [width, height] = frame.picture.size;
    const highest = Math.max(0.5 - MENU / height, 0.2);
    for (const [index, { label, position }] of handles.entries()) {
      const [x, y] = project(camera, position);
      const [across, up] = [(x * height) / width, y];
      const outside = Math.max(1, Math.abs(across) / 0.46, -up / 0.45, up / highest);
      const { style } = labelled(buttons[index], label);
      style.left = `${50 + (100 * across) / outside}%`;
      style.top = `${50 - (100 * up) / outside}%`;
    }
  }

  private button(index: number): HTMLElement {
    const { link } = this;
    const button = element("button", "handle");
    const move = (x: number, y: number) =>
      link.input({ handle: { index, position: slide(link.camera, link.handles[index].position, x, y) } });
    let last: PointerEvent;
    button.onpointerdown = (event) => {
      button.setPointerCapture(event.pointerId);
      last = event;
    };
    button.onpointermove = (event) => {
      if (!button.hasPointerCapture(event.pointerId)) return;
      const height = this.element.clientHeight;
      move((event.clientX - last.clientX) / height, (last.clientY - event.clientY) / height);
      last = event;
    };
    button.onkeydown = (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow) return;
      event.preventDefault();
      move(arrow[0] * KEY_STEP, arrow[1] * KEY_STEP);
    };
    return button;
  }
}
