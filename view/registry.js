// @ts-check
// Remembers which element each listed control is, and what it meant when it was listed.

/** @typedef {{doc: string, id: number}} Handle */
/** @typedef {{element: WeakRef<Element>, role: string, name: string, row: string}} Entry */

const documentID = crypto.getRandomValues(new Uint32Array(2)).join('');
/** @type {Map<number, Entry>} */
const entries = new Map();
/** @type {WeakMap<Element, number>} */
const ids = new WeakMap();
let lastID = 0;
/** How many ids are given, beyond as many as were alive, between two sweeps. */
const sweepEvery = 1000;
let nextSweep = sweepEvery;

/**
 * The control's id. A row that now stands for another record gets new ones.
 * With `unseen` nobody is shown this reading, so a changed name is not taken as known.
 * @param {Element} element @param {string} role @param {string} name @param {string} row @param {boolean} unseen
 */
function register(element, role, name, row, unseen) {
  const known = ids.get(element) ?? 0;
  const entry = entries.get(known);
  if (entry?.row === row && !isAnotherItem(element, entry, role, name)) {
    if (!unseen) Object.assign(entry, { role, name });
    return known;
  }
  entries.delete(known);
  entries.set(++lastID, { element: new WeakRef(element), role, name, row });
  ids.set(element, lastID);
  return lastID;
}

/** Whether a control that is named for its item of a list now has another's name. @param {Element} element @param {Entry} entry @param {string} role @param {string} name */
function isAnotherItem(element, entry, role, name) {
  if (name === entry.name || fieldRoles.has(role) || withoutCount(name) === withoutCount(entry.name)) return false;
  // A button that turns from Play to Pause is still that button.
  if (element.matches('button, input, summary')) return !entry.row && !!listItemOf(element);
  return !!(listItemOf(element) ?? nearest(element, `${rows}, [role=treeitem], [role=tab]`)) || isAlike(element.previousElementSibling, element) || isAlike(element.nextElementSibling, element);
}

/** @param {string} name */
const withoutCount = (name) => name.replace(/\(\d+\)/g, '');

/** Now and then forgets the controls that have left the page, and says which of the ids up to `last` are left. */
function sweep() {
  if (lastID < nextSweep) return undefined;
  for (const [id, { element }] of entries) {
    if (!element.deref()?.isConnected) entries.delete(id);
  }
  nextSweep = lastID + entries.size + sweepEvery;
  return { last: lastID, left: [...entries.keys()] };
}

/** The element, whatever it means now. @param {Handle} handle */
function elementOf({ doc, id }) {
  const element = doc === documentID ? entries.get(id)?.element.deref() : undefined;
  return element?.isConnected && element.checkVisibility() ? element : undefined;
}

/** The element, if it still means what was listed. @param {Handle} handle */
function controlOf(handle) {
  const element = elementOf(handle);
  const entry = entries.get(handle.id);
  if (!element || !entry) return undefined;
  forgetTables();
  const name = nameOf(element, entry.role);
  // A counter or a price may tick, but in a list other digits are another item.
  /** @param {string} text */
  const steady = (text) => (listItemOf(element) ? withoutCount(text) : text.replace(/[\d.,]+/g, ''));
  const same = fieldRoles.has(entry.role) || steady(name) === steady(entry.name);
  return same && placeOf(element, name).row === entry.row ? element : undefined;
}

/** @type {WeakMap<Element, string>} */
const frameIDs = new WeakMap();
/** @type {Map<string, WeakRef<Element>>} */
const frameElements = new Map();

/** @param {Element} element @param {string} id */
function meetFrame(element, id) {
  frameIDs.set(element, id);
  frameElements.set(id, new WeakRef(element));
}

/** @typedef {{x: number, y: number, scale: number}} Placement */

/** Where a frame's viewport lies in ours. @param {Element} frame @returns {Placement} */
function placementOf(frame) {
  const box = boxOf(frame);
  const style = getComputedStyle(frame);
  const scale = box.width / /** @type {HTMLElement} */ (frame).offsetWidth || 1;
  return { x: box.x + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale, y: box.y + (frame.clientTop + parseFloat(style.paddingTop)) * scale, scale };
}

/**
 * Where our viewport lies on a picture of it. A phone shrinks a page that has no viewport tag. A desktop applies the zoom
 * that the profile remembers for the site, and since its own density is 1, the pixel ratio is that zoom.
 * @returns {Placement}
 */
function picturePlacement() {
  if (window !== top || !visualViewport) return { x: 0, y: 0, scale: 1 };
  const { offsetLeft, offsetTop } = visualViewport;
  const scale = visualViewport.scale * (navigator.userAgent.includes('Android') ? 1 : devicePixelRatio);
  return { x: -offsetLeft * scale, y: -offsetTop * scale, scale };
}

/** What a picture needs: the secrets to mask, the boxes of some controls, and where the frames are. @param {Handle[]} handles */
function glance(handles) {
  /** @type {Record<string, Placement>} */
  const frames = {};
  for (const [id, reference] of frameElements) {
    const frame = reference.deref();
    if (!frame?.isConnected) frameElements.delete(id);
    else if (isShown(frame)) frames[id] = placementOf(frame);
  }
  const controls = handles.map(elementOf).map((element) => element && boxOf(faceOf(element)));
  const asks = [...secretFields, ...document.querySelectorAll('input[type=password]')].some(isShown);
  return { ...secretBoxes(), asks, controls, frames, placement: picturePlacement() };
}
