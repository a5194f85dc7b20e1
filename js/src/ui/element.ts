/** Makes an element. Strings become text nodes, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = document.createElement(tag);
  if (className) created.className = `sw-${className}`;
  created.append(...children);
  return created;
}

export function labelled<T extends HTMLElement>(control: T, label: string): T {
  control.title = label;
  control.ariaLabel = label;
  return control;
}
