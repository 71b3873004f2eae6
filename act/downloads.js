// @ts-check
// Downloads that Chrome would announce too late for the step, or not begin at all.

/** @type {any} */ (window).navigation?.addEventListener('navigate', (/** @type {any} */ event) => {
  if (event.downloadRequest !== null) tellRun('download');
});

const savedDocuments = new WeakSet();

/** A file at a blob: address never crosses the wire, where any other is turned into a download. */
function saveShownFile() {
  const isFile = /^(image\/(?!svg)|audio\/|video\/|application\/pdf)/.test(document.contentType);
  if (window !== top || location.protocol !== 'blob:' || !isFile || savedDocuments.has(document)) return;
  savedDocuments.add(document);
  Object.assign(document.createElement('a'), { href: location.href, download: '' }).click();
  tellRun('download');
}
