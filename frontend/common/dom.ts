// Building the page. Strings always become text, never HTML.

type Child = Node | string | false | null | undefined;

export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  if (children.length) fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

/** What stands between backticks is set as code. */
export function withCode(text: string): Child[] {
  return text.split(/`([^`\n]+)`/).map((piece, at) => (at % 2 ? el("code", {}, piece) : piece));
}

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return el("button", { type: "button", onclick, className }, label);
}

/** Tells a screen reader. */
export function announce(text: string): void {
  byId("announcer").textContent = text;
}

/** A notice that stays until it is closed, or until the button that it asks for is pressed. */
export function warn(text: string, asksFor?: HTMLElement): void {
  const alerts = byId("alerts");
  if (![...alerts.children].some((each) => each.firstChild?.textContent === text)) {
    const notice = el("p", {}, el("span", {}, text));
    notice.append(button("Close", () => notice.remove()));
    asksFor?.addEventListener("click", () => notice.remove(), { once: true });
    alerts.append(notice);
  }
}

/** A dialog. Gives the label of the button that was pressed, or "" for Escape. */
export function ask(title: string, body: Child[], ...choices: string[]): Promise<string> {
  const buttons = choices.map((choice, number) =>
    el(
      "button",
      { value: choice, className: number ? "" : "primary", formNoValidate: number > 0 },
      choice,
    ),
  );
  const form = el("form", {}, el("h2", {}, title), ...body, el("p", "actions", ...buttons));
  const dialog = el("dialog", { ariaLabel: title }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    const finish = (choice: string) => {
      dialog.close();
      dialog.remove();
      resolve(choice);
    };
    // The close event comes a frame late, and keys typed until then would go astray.
    form.onsubmit = (event) => {
      event.preventDefault();
      finish(event.submitter?.getAttribute("value") ?? "");
    };
    dialog.onclose = () => finish("");
  });
}

export function tell(title: string, text: string): void {
  ask(title, [el("p", {}, text)], "Close");
}
