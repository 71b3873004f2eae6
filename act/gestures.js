// @ts-check
// Tells the run what a person does to the page, while it listens. A gesture is described before the page hears of it.

const gestureBudget = 60000; // Characters of the page that are read off screen, each way, to tell a control from its twins.
const effectMs = 500;
const stirMs = 80;
const dragSlack = 10;

const isRecording = () => 'gesture' in globalThis;

function stopRecording() {
  settleEnter();
  flushTyping();
  if (doubt) settleDoubt(readScene());
  Reflect.deleteProperty(globalThis, 'gesture');
  typingIn = pressed = doubt = undefined;
}

/** @param {Record<string, unknown>} gesture */
function tellGesture(gesture) {
  /** @type {any} */ (globalThis).gesture?.(JSON.stringify(gesture));
}

/** @typedef {{reading: ReturnType<typeof readPage>, listed: Map<Element, number>}} Scene */

/** @returns {Scene} */
function readScene() {
  const reading = readPage({ budget: gestureBudget, unseen: true, watched: [] });
  const listed = new Map();
  for (const { id } of reading.items) if (id) listed.set(entries.get(id)?.element.deref(), id);
  return { reading, listed };
}

/** The listed control that an element is, or is part of. @param {Element | null} element @param {Scene} scene */
function listedAround(element, { listed }) {
  const labelled = /** @type {HTMLLabelElement | null} */ (nearest(element, 'label'))?.control;
  const drawn = [...listed.keys()].find((control) => control && control !== faceOf(control) && holds(faceOf(control), element));
  for (let above = element; above; above = parentOf(above)) {
    if (listed.has(above)) return above;
    if (drawn && above === faceOf(drawn)) return drawn;
    if (labelled && above.localName === 'label' && listed.has(labelled)) return labelled;
  }
  return null;
}

/** @param {Element | null} control @param {Scene} scene */
function describeGesture(control, scene) {
  return {
    reading: scene.reading,
    address: location.href,
    placed: picturePlacement(),
    ...control && { id: scene.listed.get(control), box: boxOf(faceOf(control)), field: fieldKind(control), secret: isSecret(fieldOf(control)) },
  };
}

/** What the page says and offers, less the digits of its clocks. @param {Scene} scene */
const gistOf = ({ reading }) => reading.items.map(({ text, name, state }) => `${text ?? name} ${state ?? ''}`).join('\n').replace(/\d+/g, '');

/** The gist from before a gesture that counts only if it changes the page. @type {{gist: string, timer: number} | undefined} */
let doubt;

let hasStirred = false;
const stirWatcher = new MutationObserver(() => {
  hasStirred = true;
  stirWatcher.disconnect();
});

function watchForStir() {
  hasStirred = false;
  stirWatcher.observe(document, { subtree: true, childList: true, attributes: true });
}

/**
 * @param {string} gist
 * @param {boolean} [isIdle] the gesture looks aimless, so a later change is the page's own doing unless it stirred at once
 */
function awaitEffect(gist, isIdle = false) {
  const check = () => (isIdle && hasStirred ? awaitEffect(gist) : settleDoubt(readScene()));
  doubt = { gist, timer: setTimeout(check, isIdle ? stirMs : effectMs) };
}

/** @param {Scene} [scene] without one, the page is leaving */
function settleDoubt(scene) {
  if (!doubt) return;
  clearTimeout(doubt.timer);
  if (!scene || gistOf(scene) !== doubt.gist) tellGesture({ kind: 'effect' });
  doubt = undefined;
}

/** Ends what came before, and reads the page as the next gesture finds it. */
function beginGesture() {
  settleEnter();
  flushTyping();
  typingIn = undefined;
  const scene = readScene();
  settleDoubt(scene);
  return scene;
}

/** @param {Event} event */
function elementOfEvent(event) {
  const [first] = event.composedPath();
  const element = first instanceof Element ? first : null;
  if (!element || !shadowOf(element)) return element;
  return event instanceof MouseEvent ? elementAt(event.clientX, event.clientY) : focusedElement(); // A closed root hides the rest of the path.
}

/** Where the viewport of one of our frames lies, as far out as we know. @param {string} id */
function placementOfFrame(id) {
  const frame = frameElements.get(id)?.deref();
  if (!frame) return null;
  const [inner, outer] = [placementOf(frame), picturePlacement()];
  return { x: outer.x + inner.x * outer.scale, y: outer.y + inner.y * outer.scale, scale: inner.scale * outer.scale };
}

/** @type {Record<string, (event: any) => void>} */
const gestureListeners = {
  pointerdown: notePress,
  pointermove: noteMove,
  pointerup: noteRelease,
  drop: noteRelease,
  pointerover(event) {
    const element = elementOfEvent(event);
    if (element) pointedAt = [...pointedAt.slice(-40), element];
  },
  keydown: noteKey,
  beforeinput: noteInput,
  input: noteInput,
  load: restSoon,
  pagehide: () => settleDoubt(),
};
for (const [name, listener] of Object.entries(gestureListeners)) {
  addEventListener(name, (event) => {
    if (isRecording() && (event.isTrusted || picking)) listener(event);
  }, true);
}
addEventListener('click', (event) => { if (isRecording()) noteClick(event); }, true);
/** @type {any} */ (window).navigation?.addEventListener('navigate', (/** @type {any} */ event) => {
  const travels = /^(traverse|reload)$/.test(event.navigationType);
  if (!isRecording() || (travels && event.userInitiated)) return;
  settleDoubt();
  if (travels) tellGesture({ kind: 'scripted' }); // Or it would pass for a press of Chrome's own button.
});
