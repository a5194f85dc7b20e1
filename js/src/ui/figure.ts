import type { Frame } from "../frame";
import type { Player, Screen } from "../player";
import { Divider } from "./divider";
import { element, labelled } from "./element";
import { listenForGestures } from "./gestures";
import { Handles } from "./handles";
import { legendParts } from "./legend";

/** One view of the widget in the page: the picture, what floats over it, and the text beneath. */
export class Figure implements Screen {
  readonly element: HTMLElement;
  width = 0;
  visible = false;
  private canvas = element("canvas", "canvas");
  private menu = labelled(element("select", "menu"), "View");
  private legend = element("div", "legend");
  private problem = element("pre", "problem");
  private notes = element("div", "notes");
  private panel = element("div", "panel-body");
  private hider = element("style", "");
  private handles: Handles;
  private divider: Divider;
  private shown?: Frame;
  private range?: number[];

  constructor(
    private player: Player,
    signal: AbortSignal,
  ) {
    const { link } = player;
    const { canvas } = this;
    this.handles = new Handles(link);
    this.divider = new Divider(link);
    const enlarge = labelled(element("button", "enlarge"), "Full screen");
    const close = labelled(element("button", "close", "×"), "Close");
    const stage = element(
      "div",
      "stage",
      canvas,
      this.divider.element,
      this.handles.element,
      this.menu,
      enlarge,
      this.legend,
    );
    const panel = element("div", "panel", close, this.panel);
    this.element = element("div", "figure", stage, this.problem, this.notes, panel, this.hider);
    this.problem.role = "alert";
    canvas.tabIndex = 0;
    canvas.role = "application";
    canvas.ariaLabel = "3D picture. Arrow keys orbit, with Shift they pan, plus and minus zoom.";
    stage.dataset.jpSuppressContextMenu = "true"; // Frees the right button for panning.
    stage.dataset.lmSuppressShortcuts = "true"; // Frees the arrow keys, which would move between cells.

    listenForGestures(canvas, link);
    this.menu.onchange = () => link.input({ view: this.menu.value });
    enlarge.hidden = !document.fullscreenEnabled;
    enlarge.onclick = () => (document.fullscreenElement ? document.exitFullscreen() : this.element.requestFullscreen());
    close.onclick = () => link.input({ pick: null });
    link.addEventListener("change", () => this.update(), { signal });
    this.update();

    const resizes = new ResizeObserver(() => {
      // While it is hidden it keeps its last width, so that coming back costs no frame.
      const width = canvas.clientWidth || this.width;
      if (width === this.width) return;
      this.width = width;
      player.refresh();
    });
    const sightings = new IntersectionObserver((entries) => {
      this.visible = entries[entries.length - 1].isIntersecting;
      player.rest();
    });
    resizes.observe(canvas);
    sightings.observe(canvas);
    player.screens.add(this);
    player.refresh();
    signal.addEventListener("abort", () => {
      resizes.disconnect();
      sightings.disconnect();
      player.screens.delete(this);
      player.rest();
    });
  }

  paint(picture: ImageBitmap, range?: number[]): HTMLCanvasElement {
    const { canvas } = this;
    if (canvas.width !== picture.width || canvas.height !== picture.height) {
      [canvas.width, canvas.height] = [picture.width, picture.height];
    }
    canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(picture);
    this.range = range;
    this.updateLegend();
    return canvas;
  }

  complain(problem: string): void {
    if (this.problem.textContent !== problem) this.problem.textContent = problem;
  }

  private update(): void {
    const { frame, view } = this.player.link;
    const { size, menu, notes, panel, mark } = frame.picture;
    const old = this.shown?.picture;
    this.element.style.width = `${size[0]}px`;
    this.element.style.setProperty("--sw-aspect", `${size[0] / size[1]}`);
    if (size !== old?.size && !this.visible) this.width = 0; // Out of sight, it may not be laid out again.
    if (mark !== old?.mark) this.hider.textContent = `img[src*="${mark}"] { display: none !important; }`;
    if (menu !== old?.menu) this.menu.replaceChildren(...menu.map((name) => new Option(frame.views[name].label, name)));
    if (notes !== old?.notes) this.notes.replaceChildren(...notes.map((note) => element("p", "", note)));
    if (panel !== old?.panel) this.panel.innerHTML = panel ?? "";
    if (frame.legends !== this.shown?.legends) this.updateLegend();
    this.menu.value = view;
    this.menu.hidden = menu.length < 2;
    this.handles.update();
    this.divider.update();
    this.shown = frame;
  }

  private updateLegend(): void {
    const { frame, view } = this.player.link;
    const legend = frame.legends[view];
    this.legend.replaceChildren(...(legend ? legendParts(legend, this.range) : []));
  }
}
