// @ts-check
// What a person sees with a control, so that an approval can be held to it.

/** How much text around a control still counts as shown with it, and how much of its own form, dialog or row does. */
const [nearbyText, ownText] = [600, 20_000];
const money = /\p{Sc}\s?\d|\d\s?\p{Sc}|\b[A-Z]{3}\s?\d+[.,]\d\d\b|\d[.,]\d\d\s?[A-Z]{3}\b|\d\s?[円元]/u;

/** The pieces of text that show in an element, less its clocks. @param {Element} element @param {number} most */
function piecesOf(element, most) {
  /** @type {string[]} */
  const pieces = [];
  let size = 0;
  /** @param {Element} parent */
  const gather = (parent) => {
    for (const node of childrenOf(parent)) {
      if (size > most) return;
      const text = node instanceof Text ? tidy(node.data) : '';
      if (text) size += pieces[pieces.push(text) - 1].length;
      if (!(node instanceof Element) || wordless.has(node.localName) || node.matches('relative-time, time-ago, [role=timer], [role=marquee]')) continue;
      const { display, visibility } = getComputedStyle(node);
      if (display !== 'none' && visibility !== 'hidden') gather(node);
    }
  };
  gather(element);
  return { pieces, whole: size <= most };
}

/**
 * The text shown with a control, the sums of money on its page, and its place among its twins, by which it is known again if the page draws it anew.
 * @param {Handle} handle
 */
function shownWith(handle) {
  const control = elementOf(handle);
  if (!control) return null;
  const words = tidy(control.textContent ?? '');
  const twins = [.../** @type {ParentNode} */ (control.getRootNode()).querySelectorAll(control.localName)]
    .filter((other) => tidy(other.textContent ?? '') === words && other.ariaLabel === control.ariaLabel && isShown(other));
  const own = nearest(control, 'form, dialog, [role=dialog], [role=alertdialog], tr, [role=row], li');
  let around = own ?? control;
  for (let above = parentOf(around); above && above !== document.documentElement; above = parentOf(above)) {
    const candidate = above;
    if (!piecesOf(candidate, nearbyText).whole || twins.some((twin) => holds(candidate, twin) && !holds(around, twin) && piecesOf(around, nearbyText).pieces.join('') !== words)) break;
    around = above;
  }
  return {
    text: piecesOf(around, ownText).pieces,
    sums: piecesOf(document.documentElement, 10 * ownText).pieces.filter((piece) => money.test(piece)),
    place: `${documentID} ${twins.indexOf(control)} of ${twins.length}`,
  };
}
