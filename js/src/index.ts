import type { AnyWidget } from "@anywidget/types";
import type { Frame } from "./frame";
import { Player } from "./player";
import { Figure } from "./ui/figure";

const widget: AnyWidget<{ _frame: Frame }> = () => {
  let player: Player;
  return {
    // The player belongs to the model, not to a view, so that a widget can be read without being displayed.
    initialize({ model, signal }) {
      player = new Player(model, signal);
    },
    render({ el, signal }) {
      el.append(new Figure(player, signal).element);
    },
  };
};

export default widget;
