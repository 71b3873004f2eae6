// @ts-check
// Knows when the page has stopped changing in answer to a step.

/** Longest waits in ms: for a page's pictures, for the step's timers, and for changes that go on and on. */
const patience = { load: 1000, timers: 1500, changes: 700 };

/** Nodes that change when no step is under way: clocks, spinners, tickers. @type {WeakSet<Node>} */
const restless = new WeakSet();
/** The trees that the step has changed: each knows only its own animations. @type {Set<Document | ShadowRoot>} */
const changedRoots = new Set();
let inStep = true;
let changeCount = 0;
let lastChange = 0;
/** @type {Set<() => void>} */
const changeWaiters = new Set();

const changeObserver = new MutationObserver((changes) => {
  for (const { target } of changes) {
    if (inStep && changedRoots.size < 50) changedRoots.add(/** @type {Document} */ (target.getRootNode()));
    if (restless.has(target)) continue;
    if (!inStep) restless.add(target);
    changeCount++;
    lastChange = performance.now();
  }
  for (const wake of changeWaiters) wake();
});

/** @param {Node} root */
function watchChanges(root) {
  changeObserver.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
}
onHook('shadow', watchChanges);

/** @param {boolean} on */
function setStepping(on) {
  inStep = on;
  performance.dispatchEvent(new CustomEvent('roombrowser:stepping', { detail: on }));
}

function beginStep() {
  watchChanges(document);
  changedRoots.clear();
  performance.dispatchEvent(new Event('roombrowser:begin'));
  setStepping(true);
}

/** Whether a timer of the step, of at most that delay, has yet to fire. @param {number} longest */
const timersPending = (longest) => !performance.dispatchEvent(new CustomEvent('roombrowser:timers', { detail: longest, cancelable: true }));

/** Resolves once a frame has been drawn. A frame that is off screen draws none, so it waits that many ms at most. @returns {Promise<unknown>} */
function nextFrame(most = 50) {
  return new Promise((done) => {
    const fallback = setTimeout(done, most);
    requestAnimationFrame(() => { clearTimeout(fallback); setTimeout(done); });
  });
}

/** The next frame may have been begun before Chrome's last command got here. The one after it cannot. */
async function freshFrame() {
  await nextFrame(1000);
  await nextFrame(1000);
}

/** @param {EventTarget} target @param {string} name @param {number} most */
const eventOr = (target, name, most) => new Promise((done) => { target.addEventListener(name, done, { once: true }); setTimeout(done, most); });

/** The elements that are being moved, shown or hidden by an animation that will end soon. */
function movingElements() {
  return [...changedRoots.add(document)].flatMap((root) => root.getAnimations?.() ?? []).flatMap((animation) => {
    const { effect } = animation;
    if (animation.playState !== 'running' || !(effect instanceof KeyframeEffect) || !effect.target || effect.pseudoElement) return [];
    const brief = Number(effect.getComputedTiming().endTime) <= 1000;
    const moves = Object.keys(effect.getKeyframes()[0] ?? {}).some((name) => /^(opacity|visibility|transform|translate|scale|left|right|top|bottom|margin|(max)?[hH]eight|(max)?[wW]idth)/.test(name));
    return brief && moves ? [effect.target] : [];
  });
}

/**
 * Resolves when a frame has passed with no change, no timer of the step and nothing opening or closing.
 * @param {number} longestTimer @param {boolean} untilLull resolve before that frame, if nothing is known to be on its way
 * @returns {Promise<{parsed: boolean, lull?: boolean, changes: number}>}
 */
async function quiet(longestTimer, untilLull) {
  setStepping(true);
  saveShownFile();
  if (document.readyState === 'loading') await eventOr(document, 'DOMContentLoaded', 5 * patience.load);
  const loadingFor = performance.now() - (/** @type {PerformanceNavigationTiming} */ (performance.getEntriesByType('navigation')[0])?.domInteractive ?? 0);
  if (document.readyState === 'interactive' && loadingFor < patience.load) await eventOr(window, 'load', patience.load - loadingFor);
  watchChanges(document);
  if (untilLull && document.readyState === 'complete' && !timersPending(longestTimer) && !movingElements().length) return { parsed: true, lull: true, changes: changeCount };
  for (const start = performance.now(); ;) {
    const before = changeCount;
    await nextFrame();
    const elapsed = performance.now() - start;
    if (elapsed < patience.timers && timersPending(longestTimer)) continue;
    // A ripple or a tick is too small to hide anything.
    if (elapsed < patience.changes && (changeCount !== before || movingElements().some((element) => textOf(element, 1)))) continue;
    setStepping(false);
    return { parsed: document.readyState !== 'loading', changes: changeCount };
  }
}

/** Resolves at the page's next change, or after that many ms. @param {number} most */
function nextChange(most) {
  watchChanges(document);
  return new Promise((done) => {
    const wake = () => { changeWaiters.delete(wake); done(null); };
    changeWaiters.add(wake);
    setTimeout(wake, most);
  });
}
