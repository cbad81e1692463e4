// Keeps the floating panel usable while the page has a modal dialog, which makes all that is outside it inert.

const DIALOGS = 'dialog:modal, [aria-modal="true"], [role="dialog"], [role="alertdialog"]';

/** Puts the panel into the page, and moves it into and out of dialogs. */
export function placePanel(host: HTMLElement, onMoved: () => void): void {
  // In the top layer, no dialog can clip it or move it.
  host.popover = "manual";
  const place = (): void => {
    const parent = [...document.querySelectorAll(DIALOGS)].findLast(isModal) ?? document.documentElement;
    if (host.parentNode === parent && host.matches(":popover-open")) return;
    parent.append(host);
    host.showPopover();
    onMoved();
  };
  const attributeFilter = ["open", "aria-modal", "hidden", "class", "style"];
  new MutationObserver(place).observe(document, { subtree: true, childList: true, attributeFilter });
  place();
}

function isModal(dialog: Element): boolean {
  if (!dialog.checkVisibility({ visibilityProperty: true })) return false;
  return dialog.matches(':modal, [aria-modal="true"]') || document.body.style.pointerEvents === "none";
}
