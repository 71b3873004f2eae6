// @ts-check
// Finds the box that a person would scroll.

/** @param {Element} element @param {'x' | 'y'} axis @param {RegExp} overflows */
function scrolls(element, axis, overflows) {
  const hidden = axis === 'y' ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
  if (element === document.scrollingElement) return hidden > 1;
  return hidden > 4 && element !== document.documentElement && overflows.test(getComputedStyle(element)[axis === 'y' ? 'overflowY' : 'overflowX']);
}

/** The nearest box that holds the element and scrolls. A library's own scrollbar leaves the overflow hidden. @param {Element} element @param {'x' | 'y'} axis */
function scrollerAround(element, axis) {
  for (let above = /** @type {Element | null} */ (element); above && above !== document.scrollingElement; above = parentOf(above)) {
    if (scrolls(above, axis, /auto|scroll/) || (above.clientHeight > 80 && /virtual|scroll|ps\b/i.test(attribute(above, 'class')) && scrolls(above, axis, /hidden/))) return above;
    if (getComputedStyle(above).position === 'fixed') break;
  }
  return null;
}

/** The scroller or frame that lies under most of the screen. A modal in the middle has it to itself. @param {'x' | 'y'} axis */
function mainScroller(axis) {
  const middle = elementAt(innerWidth / 2, innerHeight / 2);
  const inModal = middle && dialogAround(middle) && scrollerAround(middle, axis);
  if (inModal) return inModal;
  const page = document.scrollingElement && scrolls(document.scrollingElement, axis, /./) ? document.scrollingElement : null;
  /** @type {Map<Element, number>} */
  const votes = new Map();
  for (const across of [0.1, 0.3, 0.5, 0.7, 0.9]) {
    for (const down of [0.2, 0.5, 0.8]) {
      const element = elementAt(innerWidth * across, innerHeight * down);
      const scroller = element && (frameIDs.has(element) ? element : scrollerAround(element, axis) ?? page);
      if (scroller) votes.set(scroller, (votes.get(scroller) ?? 0) + 1);
    }
  }
  return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0] ?? page;
}

/** Scrolls by most of a screen, or to an end. It may name a frame, to be asked in turn. @param {Handle | null} handle @param {string} direction */
function scrollBox(handle, direction) {
  beginStep();
  const axis = axisOf(direction);
  const control = handle && elementOf(handle);
  if (handle && !control) return { problem: 'gone' };
  const box = control ? scrollerAround(control, axis) ?? document.scrollingElement : mainScroller(axis);
  return box && frameIDs.has(box) ? { frame: frameIDs.get(box) } : scrollByScreen(box, direction);
}

/** Scrolls the box that holds one of our frames. @param {string} id @param {string} direction */
function scrollPast(id, direction) {
  const frame = frameElements.get(id)?.deref();
  return scrollByScreen((frame && scrollerAround(frame, axisOf(direction))) ?? document.scrollingElement, direction);
}

/** @param {string} direction */
const axisOf = (direction) => (direction === 'left' || direction === 'right' ? 'x' : 'y');

/** @param {Element | null} box @param {string} direction */
function scrollByScreen(box, direction) {
  if (!box) return { moved: false };
  const axis = axisOf(direction);
  const before = box.scrollTop + box.scrollLeft;
  const screen = 0.8 * (axis === 'y' ? Math.min(box.clientHeight, innerHeight) : Math.min(box.clientWidth, innerWidth));
  const distance = { up: -screen, left: -screen, top: -box.scrollHeight, bottom: box.scrollHeight }[direction] ?? screen;
  box.scrollBy({ [axis === 'y' ? 'top' : 'left']: distance, behavior: 'instant' });
  return { moved: box.scrollTop + box.scrollLeft !== before };
}
