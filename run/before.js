// @ts-check
// Knows whether the latest picture still shows a control where it is.

/** What has happened since that picture; nothing is known without one. @type {{place: string, changed: Set<Node>, count: number} | undefined} */
let sincePicture;

/** @param {MutationRecord[]} changes */
function noteChanged(changes) {
  for (const { target } of changes) sincePicture?.changed.add(target);
  if (sincePicture && sincePicture.changed.size > 200) noteMoved();
}

function noteMoved() {
  sincePicture = undefined;
  changesSincePicture.disconnect();
  shiftsSincePicture.disconnect();
}

const changesSincePicture = new MutationObserver(noteChanged);
const shiftsSincePicture = new PerformanceObserver(noteMoved);

/** Says that a picture of the page is being taken. */
function beingPictured() {
  noteMoved();
  sincePicture = { place: `${scrollX} ${scrollY}`, changed: new Set(), count: changeCount };
  changesSincePicture.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  shiftsSincePicture.observe({ type: 'layout-shift' });
  addEventListener('scroll', noteMoved, { capture: true, passive: true });
}

/**
 * Whether nothing has scrolled or shifted since the picture, and nothing has changed in or around the control.
 * A clock that ticks elsewhere does not count. It answers once for each picture.
 * @param {Handle} handle
 */
function isAsPictured(handle) {
  noteChanged(changesSincePicture.takeRecords());
  const since = shiftsSincePicture.takeRecords().length ? undefined : sincePicture;
  noteMoved();
  if (since?.place !== `${scrollX} ${scrollY}`) return false;
  const control = elementOf(handle);
  // The observer does not see into shadow trees.
  if (control?.getRootNode() !== document) return since.count === changeCount;
  return ![...since.changed].some((node) => node.contains(control) || control.contains(node));
}
