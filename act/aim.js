// @ts-check
// Finds the point where input reaches a control, and makes sure that it did.

/** @typedef {{x: number, y: number}} Point */

/** Whether a click on `hit` is a click on the control. @param {Element} control @param {Element | null} hit */
function reaches(control, hit) {
  if (!hit) return false;
  const face = faceOf(control);
  // Text that is slotted into a control counts as its host's.
  if (shadowOf(hit) && holds(hit, face)) return true;
  const label = /** @type {HTMLLabelElement | null} */ (nearest(hit, 'label'));
  const outer = label?.control === control ? label : face;
  if (!holds(outer, hit)) return drawsField(control, hit);
  for (let inner = /** @type {Element | null} */ (hit); inner && inner !== outer; inner = parentOf(inner)) {
    if (inner !== control && !inner.matches(fields) && (inner.matches(nestedLists) || (roleOf(inner) && !fillsOut(inner, outer)))) return false;
  }
  return true;
}

/** A tab or menu item often holds one link that is the whole of it. @param {Element} inner @param {Element} outer */
const fillsOut = (inner, outer) => !!inner.textContent?.trim() && inner.textContent.trim() === outer.textContent?.trim();

/** Whether `hit` is a placeholder or a tick that is drawn over its field. @param {Element} control @param {Element} hit */
function drawsField(control, hit) {
  const wrapper = control.parentElement;
  // A dropdown's box may take the clicks, and its field only the keys.
  if (control.matches(fields) && holds(hit, control) && boxOf(hit).height < 100 && getComputedStyle(control).pointerEvents === 'none') return getComputedStyle(hit).cursor !== 'not-allowed';
  return control.matches(fields) && !!wrapper && wrapper !== document.body && wrapper.childElementCount <= 4 && holds(wrapper, hit)
    && !roleOf(hit) && boxOf(hit).height <= boxOf(control).height + 30;
}

/** Points inside what shows of the element, the middle first. @param {Element} element @returns {Point[]} */
function pointsOn(element) {
  const { offsetLeft = 0, offsetTop = 0, width = innerWidth, height = innerHeight } = visualViewport ?? {};
  const boxes = [...element.getClientRects(), ...[...element.children].slice(0, 3).map((child) => child.getBoundingClientRect())];
  return boxes.slice(0, 6).flatMap((box) => {
    const [left, right] = [Math.max(box.left, offsetLeft), Math.min(box.right, offsetLeft + width)];
    const [top, bottom] = [Math.max(box.top, offsetTop), Math.min(box.bottom, offsetTop + height)];
    if (right - left < 1 || bottom - top < 1) return [];
    const nearTop = Math.min(0.15, 12 / (bottom - top));
    return [[0.5, 0.5], [0.5, nearTop], [0.15, 0.5], [0.85, 0.5], [0.5, 0.85], [0.15, nearTop], [0.85, 0.85]]
      .map(([across, down]) => ({ x: left + (right - left) * across, y: top + (bottom - top) * down }));
  });
}

/** Waits, for a second at most, until the element is where it was a frame ago. @param {Element} element @param {boolean} scrolled */
async function holdStill(element, scrolled) {
  const isAnimated = () => movingElements().some((moving) => holds(moving, element));
  if (!scrolled && performance.now() - lastChange > 20 && !isAnimated()) return;
  for (const end = performance.now() + 1000; performance.now() < end;) {
    const before = JSON.stringify(boxOf(element));
    await nextFrame();
    if (JSON.stringify(boxOf(element)) === before && !isAnimated()) return;
  }
}

/** @param {Element | null} cover */
function describeCover(cover) {
  let above = cover;
  for (let level = 0; above && level < 4 && !textOf(above); level++) above = parentOf(above);
  return cover ? `${cover.localName} ${clip(above && above !== document.body ? textOf(above) : '', longestName)}`.trim() : '';
}

/**
 * Scrolls the control into reach and returns a point on it, or what covers it.
 * @param {Element} control @param {(ScrollLogicalPosition | '')[]} blocks where to try it, '' for where it is: sticky bars may cover the middle or an end
 * @returns {Promise<{point?: Point, problem?: string, by?: string, hover?: Point}>}
 */
async function reach(control, blocks) {
  const face = faceOf(control);
  /** @type {Point | undefined} */
  let tried;
  for (const block of blocks) {
    if (block) face.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
    await holdStill(face, !!block);
    const points = pointsOn(face);
    const point = points.find(({ x, y }) => reaches(control, elementAt(x, y)));
    if (point) return { point };
    tried = points[0] ?? tried;
  }
  const cover = tried && elementAt(tried.x, tried.y);
  if (cover && isShown(face) && !holds(cover, face)) return { problem: 'covered', by: describeCover(cover), hover: coverInRow(face, cover) ? tried : undefined };
  return { problem: 'hidden', hover: pointAround(face, blocks.length > 1) };
}

/** A row may swap its date for its buttons under the pointer. @param {Element} control @param {Element} cover */
function coverInRow(control, cover) {
  const row = nearest(control, 'tr, li, [role=row], [role=listitem]');
  return !!row && holds(row, cover);
}

/** A point on the nearest box round a control that does show: its row, card or menu entry. @param {Element} control @param {boolean} mayScroll */
function pointAround(control, mayScroll) {
  for (let above = parentOf(control); above && above !== document.body; above = parentOf(above)) {
    const around = above;
    const { x, y, width, height } = boxOf(around);
    if (!isShown(around) || width < 2 || height < 2 || x + width + scrollX < 0 || (y + height + scrollY < 0 && !scrollerAround(around, 'y'))) continue;
    const onIt = () => pointsOn(around).find((point) => holds(around, elementAt(point.x, point.y)));
    if (mayScroll) around.scrollIntoView({ block: height > innerHeight / 2 ? 'nearest' : 'center', inline: 'nearest', behavior: 'instant' });
    const point = onIt();
    if (point || (!mayScroll && !pointsOn(around).length && x < innerWidth)) return point;
  }
  return undefined;
}

/** Everything that the run must know before it acts on an element. @param {Element} control */
function targetOf(control) {
  const field = fieldOf(control);
  const evidence = evidenceOf(control);
  const form = field instanceof HTMLInputElement ? formOf(field) : null;
  const submitter = form && submitterOf(form);
  const { row, words } = placeOf(control, evidence.name);
  return {
    handle: { doc: documentID, id: register(control, evidence.role, evidence.name, row, true) },
    name: words.length ? `${evidence.name} (${words.join('; ')})`.trim() : evidence.name,
    evidence, values: valuesDigest(control), secret: isSecret(field), kind: fieldKind(control), box: boxOf(faceOf(control)), scale: picturePlacement().scale,
    several: field instanceof HTMLInputElement && field.multiple, submitter: submitter ? evidenceOf(submitter) : null,
  };
}

/**
 * Begins a step on a listed control.
 * @param {Handle} handle @param {{enabled: boolean, point: boolean, centre: boolean, still: boolean, keys: boolean, list: boolean}} needs
 */
async function aim(handle, needs) {
  const control = controlOf(handle);
  if (!control) return needs.point ? awaitingHover(handle, !needs.still) : { problem: 'gone' };
  if (needs.enabled && isDisabled(control)) return { problem: 'disabled' };
  let reached = needs.point && !(needs.keys && fieldKind(control) === 'keys') ? await reach(control, needs.still ? [''] : [needs.centre ? 'center' : '', 'center', 'end', 'start']) : {};
  if (reached.problem === 'covered' && needs.list && isListOpen(control)) reached = { point: pointsOn(faceOf(control))[0] };
  beginStep();
  standInForPickers();
  return controlOf(handle) ? { ...reached, ...targetOf(control) } : { problem: 'gone' };
}

/** @param {Handle} handle */
function isThere(handle) {
  return !!controlOf(handle);
}

/** A control that is not drawn has gone, unless pointing at its row brings it. @param {Handle} handle @param {boolean} mayScroll */
function awaitingHover({ doc, id }, mayScroll) {
  const control = doc === documentID ? entries.get(id)?.element.deref() : undefined;
  if (!control?.isConnected || control.checkVisibility()) return { problem: 'gone' };
  const hover = pointAround(control, mayScroll);
  return hover || mayScroll ? { problem: 'gone', hover } : { problem: 'hidden' };
}

/** The control that holds an element, else the element. @param {Element} element */
function controlAround(element) {
  const label = /** @type {HTMLLabelElement | null} */ (nearest(element, 'label'));
  let made;
  for (let above = /** @type {Element | null} */ (element); above && above !== document.body; above = parentOf(above)) {
    if (roleOf(above)) return above;
    if (above === label && label.control) return label.control;
    if (handCursor.test(getComputedStyle(above).cursor) || (!made && hasHandler(above))) made = above;
  }
  if (document.body?.isContentEditable) return document.body;
  return made && textOf(made).length <= longestName ? made : null;
}

/** Begins a step on whatever is at a point, or has the focus. It may be a frame, to be asked in turn. @param {Point | null} point */
function aimAt(point) {
  beginStep();
  standInForPickers();
  const element = point ? elementAt(point.x, point.y) : focusedElement();
  const frame = element && frameIDs.get(element);
  if (frame) {
    const { x, y, scale } = placementOf(element);
    return { frame, point: point && { x: (point.x - x) / scale, y: (point.y - y) / scale } };
  }
  forgetTables();
  const control = element && controlAround(element);
  const typist = !point && !(control && fieldKind(control)) && keyTaker(element);
  return typist ? { ...targetOf(typist), kind: 'keys' } : { point, ...control && targetOf(control) };
}

/** Carries a point out of one of our frames. @param {string} id @param {Point} inner */
function throughFrame(id, inner) {
  const frame = frameElements.get(id)?.deref();
  if (!frame) return { problem: 'gone' };
  const { x, y, scale } = placementOf(frame);
  const point = { x: x + inner.x * scale, y: y + inner.y * scale };
  const hit = elementAt(point.x, point.y);
  return hit === frame ? { point } : { problem: 'covered', by: describeCover(hit) };
}

/**
 * Where a drag onto a control ends, scrolled into view: its middle, or for another item of the same list a little past it,
 * since a list makes room only once the pointer has crossed the middle. @param {Handle} handle @param {Handle} dragged
 */
async function dropPoint(handle, dragged) {
  const control = elementOf(handle);
  if (!control) return { problem: 'gone' };
  control.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  await nextFrame();
  const [point] = pointsOn(control);
  if (!point) return { problem: 'hidden' };
  const source = dragged.doc === documentID ? entries.get(dragged.id)?.element.deref() : undefined;
  let [item, other] = /** @type {(Element | null | undefined)[]} */ ([control, source]);
  for (let level = 0; level < 3 && item && other && item.parentElement !== other.parentElement; level++) [item, other] = [item.parentElement, other.parentElement];
  if (!item || !other || item === other || item.parentElement !== other.parentElement || item.localName !== other.localName) return { point };
  const [from, onto] = [boxOf(other), boxOf(item)];
  const past = (item.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_PRECEDING ? 1 : -1) * 0.15;
  const { width, height } = boxOf(control);
  return { point: Math.abs(from.x - onto.x) > Math.abs(from.y - onto.y) ? { x: point.x + past * width, y: point.y } : { x: point.x, y: point.y + past * height } };
}

/** The press that is on its way. @type {{control: Element, outcome: string, by: string, until: number} | undefined} */
let expected;

/** From now on, a press that misses the control is swallowed: the page may have moved since it was aimed at. @param {Handle} handle */
function expectPress(handle) {
  const control = elementOf(handle);
  expected = control && { control, outcome: '', by: '', until: performance.now() + 5000 };
  listenForPresses();
}

/** @param {MouseEvent} event */
function checkPress(event) {
  if (!expected || !event.isTrusted || performance.now() > expected.until) return;
  if (!expected.outcome) {
    const hit = elementAt(event.clientX, event.clientY);
    const reached = reaches(expected.control, hit) || (!expected.control.isConnected && !!hit && hit.textContent === expected.control.textContent);
    Object.assign(expected, reached ? { outcome: 'reached' } : { outcome: 'covered', by: describeCover(hit) });
  }
  if (expected.outcome === 'covered') {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/** Runs before the page's scripts so as to hear first, and again at each press since document.open() drops listeners. */
function listenForPresses() {
  for (const name of /** @type {const} */ (['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'])) {
    addEventListener(name, checkPress, true);
  }
}
listenForPresses();

function pressOutcome() {
  const { outcome, by } = expected ?? { outcome: 'reached' };
  expected = undefined;
  return outcome === 'reached' ? {} : { problem: 'covered', by };
}
