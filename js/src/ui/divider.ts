import type { Link } from "../link";
import { element, labelled } from "./element";
import { ARROWS, KEY_STEP } from "./gestures";

/** A line that the user drags across the picture, with a label on each side. */
export class Divider {
  private sides = [element("span", "side"), element("span", "side")];
  readonly element = labelled(element("div", "divider", ...this.sides), "Drag to compare");

  constructor(private link: Link) {
    const line = this.element;
    const move = (to: number) => link.input({ divider: Math.min(Math.max(to, 0), 1) });
    line.role = "slider";
    line.tabIndex = 0;
    line.onpointerdown = (event) => line.setPointerCapture(event.pointerId);
    line.onpointermove = (event) => {
      const { left, width } = (line.parentElement as HTMLElement).getBoundingClientRect();
      if (line.hasPointerCapture(event.pointerId)) move((event.clientX - left) / width);
    };
    line.onkeydown = (event) => {
      const across = ARROWS[event.key]?.[0];
      if (across) move((link.divider ?? 0) + across * KEY_STEP);
    };
  }

  update(): void {
    const { divider, frame } = this.link;
    this.element.hidden = divider === undefined;
    this.element.style.left = `${100 * (divider ?? 0)}%`;
    this.element.ariaValueNow = `${Math.round(100 * (divider ?? 0))}`;
    for (const [index, side] of this.sides.entries()) side.textContent = frame.picture.divider?.labels[index] ?? "";
  }
}
