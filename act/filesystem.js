// @ts-check
// Runs in the page's own world. The protocol cannot answer the pickers of the File System Access API, so after an agent's
// input, opening becomes a file input's chooser and saving becomes a download. A person at the window keeps Chrome's own.
(() => {
  const page = /** @type {any} */ (window);
  if (!page.showOpenFilePicker) return;
  const activation = 5000;
  let until = 0;
  /** Ends a picker that got no file, so that the page does not wait for it for ever. */
  let abandon = () => {};
  performance.addEventListener('roombrowser:pickers', () => {
    until = performance.now() + activation;
    abandon();
  });

  /** @param {File} file */
  function download(file) {
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement('a'), { href, download: file.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  /** @param {Blob} content @param {(content: Blob) => void} save */
  function writableOf(content, save) {
    let position = 0;
    /** @param {number} size */
    const sized = (size) => new Blob([content.slice(0, size), new Uint8Array(Math.max(0, size - content.size))]);
    const stream = new WritableStream({
      write(chunk) {
        const order = !(chunk instanceof Blob) && chunk?.type ? chunk : { type: 'write', data: chunk };
        position = order.position ?? position;
        if (order.type === 'truncate') [content, position] = [sized(order.size), Math.min(position, order.size)];
        if (order.type !== 'write') return;
        const data = new Blob([order.data]);
        content = new Blob([sized(position), data, content.slice(position + data.size)]);
        position += data.size;
      },
      close: () => save(content),
    });
    /** @param {unknown} chunk */
    const write = (chunk) => {
      const writer = stream.getWriter();
      const written = writer.write(chunk);
      writer.releaseLock();
      return written;
    };
    return Object.assign(stream, {
      write,
      seek: (/** @type {number} */ to) => write({ type: 'seek', position: to }),
      truncate: (/** @type {number} */ size) => write({ type: 'truncate', size }),
    });
  }

  /** A handle whose writes are downloads: the file that it was opened from is never changed. @param {File} file */
  function handleOf(file) {
    const granted = async () => 'granted';
    const handle = {
      kind: 'file', name: file.name, queryPermission: granted, requestPermission: granted,
      getFile: async () => file,
      isSameEntry: async (/** @type {unknown} */ other) => other === handle,
      createWritable: async ({ keepExistingData = false } = {}) => writableOf(keepExistingData ? file : new Blob(), (content) => {
        file = new File([content], file.name, { type: file.type });
        download(file);
      }),
    };
    return Object.setPrototypeOf(handle, FileSystemFileHandle.prototype);
  }

  /** @typedef {{multiple?: boolean, suggestedName?: string, types?: {accept?: Record<string, string | string[]>}[]}} Options */

  /** @param {Options} options */
  const extensionsOf = (options) => (options.types ?? []).flatMap((type) => Object.values(type.accept ?? {}).flat());

  /** @type {Record<string, (options: Options) => Promise<unknown>>} */
  const standIns = {
    showOpenFilePicker: (options) => new Promise((resolve, reject) => {
      const field = Object.assign(document.createElement('input'), { type: 'file', multiple: !!options.multiple, accept: extensionsOf(options).join() });
      abandon = () => { field.onchange = null; reject(new DOMException('The user aborted a request.', 'AbortError')); };
      field.oncancel = abandon;
      field.onchange = () => resolve([...field.files ?? []].map(handleOf));
      field.click();
    }),
    showSaveFilePicker: async (options) => handleOf(new File([], options.suggestedName || `download${extensionsOf(options)[0] ?? ''}`)),
  };
  for (const [name, standIn] of Object.entries(standIns)) {
    page[name] = new Proxy(page[name], { apply: (own, self, args) => (performance.now() < until ? standIn(args[0] ?? {}) : Reflect.apply(own, self, args)) });
  }
})();
