import { orbit, pan, zoom } from "../camera";
import type { Link } from "../link";

/** A press that travels fewer pixels than this is a click. */
const CLICK = 4;
/** How far one key press moves, in picture heights. */
export const KEY_STEP = 1 / 36;
export const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** Orbit, pan, zoom and pick, by mouse, touch and keyboard. */
export function listenForGestures(canvas: HTMLCanvasElement, link: Link): void {
  const pointers = new Map<number, PointerEvent>();
  let travelled = 0;

  canvas.onpointerdown = (event) => {
    // The focus comes on release. The notebook repaints when a cell gets it, which would stall the start of a drag.
    event.preventDefault();
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    travelled = pointers.size > 1 ? CLICK : 0;
  };

  canvas.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const step = gap(event, last);
    if (travelled + step < CLICK) return;
    travelled += step;
    pointers.set(event.pointerId, event);
    const x = (event.clientX - last.clientX) / canvas.clientHeight;
    const y = (last.clientY - event.clientY) / canvas.clientHeight;
    const other = [...pointers.values()].find(({ pointerId }) => pointerId !== event.pointerId);
    if (other) {
      const panned = { ...link.camera, ...pan(link.camera, x / 2, y / 2) };
      link.input({ camera: zoom(panned, (gap(last, other) + 1) / (gap(event, other) + 1)) });
    } else link.input({ camera: (event.buttons > 1 || event.shiftKey ? pan : orbit)(link.camera, x, y) });
  };

  canvas.onpointerup = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    canvas.focus({ preventScroll: true });
    if (travelled >= CLICK || event.button !== 0) return;
    const [width, height] = link.frame.picture.size;
    const x = Math.floor((event.offsetX / canvas.clientWidth) * width);
    const y = Math.floor((event.offsetY / canvas.clientHeight) * height);
    link.input({ pick: [x, y] });
  };

  canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.oncontextmenu = (event) => event.preventDefault();

  canvas.onwheel = (event) => {
    if (!canvas.matches(":focus")) return; // Until the picture is clicked, the wheel scrolls the page.
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 30);
    link.input({ camera: zoom(link.camera, Math.exp(pixels / 1000)) });
  };

  canvas.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    const factor = { "+": 0.9, "=": 0.9, "-": 1 / 0.9 }[event.key];
    if (arrow) {
      const move = event.shiftKey ? pan : orbit;
      link.input({ camera: move(link.camera, arrow[0] * KEY_STEP, arrow[1] * KEY_STEP) });
    } else if (factor) link.input({ camera: zoom(link.camera, factor) });
    else if (event.key === "Escape") canvas.blur();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
}

function gap(a: PointerEvent, b: PointerEvent): number {
  return Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
}
