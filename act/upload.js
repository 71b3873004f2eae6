// @ts-check
// Gives files to a page that has no file input for them.

/** Has filesystem.js stand in for Chrome's file pickers, for as long as one press lets a page open them. */
function standInForPickers() {
  performance.dispatchEvent(new Event('roombrowser:pickers'));
}

/** The latest event of the files that are being dragged over the page. @type {DragEvent | undefined} */
let draggedOver;

/** @param {DragEvent} event */
function noteDragOver(event) {
  draggedOver = event;
}

function expectDrop() {
  draggedOver = undefined;
  addEventListener('dragover', noteDragOver, true);
}

/** A page asks for a drop by cancelling the drag's event. */
function wantsDrop() {
  removeEventListener('dragover', noteDragOver, true);
  const wanted = !!draggedOver && draggedOver.defaultPrevented;
  // Chrome opens a file whose drop nobody cancels.
  if (wanted) addEventListener('drop', (event) => event.preventDefault(), { once: true, signal: AbortSignal.timeout(5000) });
  return wanted;
}

/**
 * Drags and drops by script, for files that are on no disk of Chrome's. It says whether the page asked for them.
 * @param {Element} zone @param {DataTransfer} dataTransfer
 */
async function dropCarried(zone, dataTransfer) {
  const box = zone.getBoundingClientRect();
  const [clientX, clientY] = [box.x + box.width / 2, box.y + box.height / 2];
  /** @param {string} name */
  const cancels = (name) => {
    const under = /** @type {Document} */ (zone.getRootNode()).elementFromPoint(clientX, clientY) ?? zone;
    return !under.dispatchEvent(new DragEvent(name, { dataTransfer, clientX, clientY, bubbles: true, cancelable: true, composed: true }));
  };
  let wanted = false;
  for (const name of ['dragenter', 'dragover', 'dragover']) {
    wanted = cancels(name);
    await nextFrame();
  }
  cancels(wanted ? 'drop' : 'dragleave');
  return wanted;
}
