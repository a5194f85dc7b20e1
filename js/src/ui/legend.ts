import type { Legend } from "../frame";
import { element } from "./element";

/** A legend's title, colour scale and keys. `measured` stands in for a range that the GPU works out. */
export function legendParts({ title, scale, keys = [], more = [] }: Legend, measured: number[] = []): HTMLElement[] {
  const parts: HTMLElement[] = [element("div", "legend-title", title)];
  if (scale) {
    const bar = element("span", "scale");
    bar.style.background = `linear-gradient(to right, ${scale.colors})`;
    const [low, high] = (typeof scale.range === "string" ? measured : scale.range).map(
      (end) => `${+end.toPrecision(4)}`,
    );
    parts.push(element("div", "legend-row", low ?? "", bar, high ?? ""));
  }
  for (const { color, label } of keys) {
    const swatch = element("span", "swatch");
    swatch.style.background = color;
    parts.push(element("div", "legend-row", swatch, label));
  }
  return [...parts, ...more.flatMap((legend) => legendParts(legend))];
}
