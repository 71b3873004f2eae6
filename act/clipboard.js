// @ts-check
// Passes on what the page copies, while a person who drives from afar listens.

const longestCopy = 2_000_002; // Enough for the run to see that a copy is past its limit.

/** @param {unknown} text */
function passCopy(text) {
  if (typeof text === 'string' && text) /** @type {any} */ (globalThis).copied?.(text.slice(0, longestCopy));
}

function selectedText() {
  const field = focusedElement();
  if (field instanceof HTMLInputElement && field.type === 'password') return '';
  return String(getSelection() ?? '');
}

/** What a handler puts in the event can only be read while it is dispatched, and any of them may be the last to hear it. @param {ClipboardEvent} event */
function followCopy(event) {
  if (!event.isTrusted || !('copied' in globalThis)) return;
  let text = selectedText();
  const read = () => { text = event.defaultPrevented ? event.clipboardData?.getData('text/plain') ?? '' : selectedText() || text; };
  const over = new AbortController();
  for (const node of event.composedPath()) {
    for (const capture of [true, false]) node.addEventListener(event.type, read, { capture, signal: over.signal });
  }
  setTimeout(() => {
    over.abort();
    passCopy(text);
  });
}

addEventListener('copy', followCopy, true);
addEventListener('cut', followCopy, true);
performance.addEventListener('roombrowser:copy', (event) => passCopy(/** @type {CustomEvent} */ (event).detail));
