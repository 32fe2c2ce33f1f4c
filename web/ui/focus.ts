/** An attachment for what takes the place of a control that had the focus, so that the keyboard goes on from there. */
export function takeLostFocus(element: HTMLElement): void {
  if (document.activeElement === document.body) element.focus({ preventScroll: true });
}
