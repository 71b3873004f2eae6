// @ts-check
// Runs in the page's own world, for the few things that an isolated world cannot see.
// It talks to ours by events on `performance`, which both worlds share and document.open() leaves alone.
(() => {
  const { apply } = Reflect;
  const { Element, Event, FocusEvent } = window;
  const tell = performance.dispatchEvent.bind(performance);
  const listen = performance.addEventListener.bind(performance);
  const sourceOf = Function.prototype.toString;

  /** A related target is the one way to hand a node to another world. @param {string} what @param {EventTarget} node */
  const show = (what, node) => tell(new FocusEvent(`roombrowser:${what}`, { relatedTarget: node }));

  /**
   * A proxy still looks native to the page.
   * @param {any} owner @param {string} name @param {(original: Function, self: any, args: any[]) => any} call
   */
  function wrap(owner, name, call) {
    if (owner?.[name]) owner[name] = new Proxy(owner[name], { apply: call });
  }

  const clickable = new WeakSet();
  /** @param {unknown} target */
  function listensForClicks(target) {
    if (!(target instanceof Element) || clickable.has(target)) return;
    clickable.add(target);
    show('clickable', target);
  }
  wrap(EventTarget.prototype, 'addEventListener', (add, self, args) => {
    const type = args[0];
    if (type === 'click' || type === 'mousedown' || type === 'pointerdown' || type === 'dblclick') listensForClicks(self);
    return apply(add, self, args);
  });
  // React delegates its handlers, but sets onclick on each element that has one.
  for (const prototype of [HTMLElement.prototype, SVGElement.prototype]) {
    const onclick = Object.getOwnPropertyDescriptor(prototype, 'onclick');
    wrap(onclick, 'set', (set, self, args) => {
      if (args[0]) listensForClicks(self);
      return apply(set, self, args);
    });
    if (onclick) Object.defineProperty(prototype, 'onclick', onclick);
  }

  wrap(Element.prototype, 'attachShadow', (attach, self, args) => {
    const root = apply(attach, self, args);
    show('shadow', root);
    return root;
  });

  // Chrome's print preview would block the page, and its passkey prompt fires no event.
  wrap(window, 'print', () => { tell(new Event('roombrowser:print')); });
  wrap(window.CredentialsContainer?.prototype, 'get', (get, self, args) => {
    const request = apply(get, self, args);
    if (args[0]?.publicKey && args[0].mediation !== 'conditional') {
      tell(new Event('roombrowser:passkey'));
      const done = () => tell(new Event('roombrowser:passkey-done'));
      request.then(done, done);
    }
    return request;
  });

  // What a script copies is for whoever drives, whose clipboard may be on another machine.
  /** @param {unknown} text */
  const copied = (text) => tell(new CustomEvent('roombrowser:copy', { detail: String(text) }));
  wrap(window.Clipboard?.prototype, 'writeText', (write, self, args) => {
    copied(args[0]);
    return apply(write, self, args);
  });
  wrap(window.Clipboard?.prototype, 'write', (write, self, args) => {
    const item = args[0]?.[0];
    if (item?.types?.includes('text/plain')) item.getType('text/plain').then((/** @type {Blob} */ blob) => blob.text()).then(copied, () => {});
    return apply(write, self, args);
  });

  // A step waits for the short timers that it set: a debounce, a late redirect. Loading counts as a step.
  const longestTimer = 1000;
  /** @type {Map<number, number>} */
  const delays = new Map();
  /** How often each callback has fired, in this step and between steps. One that keeps firing is a clock or a poll. */
  const fired = { inStep: new Map(), between: new Map() };
  let stepping = true;
  /** Frames are counted apart from timers, so theirs are kept as negative ids. @param {string} name @param {1 | -1} sign */
  function follow(name, sign) {
    wrap(window, name, (set, self, args) => {
      const callback = args[0];
      const delay = Number(args[1]) || 0;
      if (delay > longestTimer || typeof callback !== 'function') return apply(set, self, args);
      const key = delay + apply(sourceOf, callback, []).slice(0, 200);
      // A transition library takes a few frames to begin.
      const most = sign < 0 ? 8 : delay < 50 ? 3 : 1;
      if (fired.inStep.get(key) >= most || fired.between.get(key) >= 3 * most) return apply(set, self, args);
      args[0] = /** @this {unknown} @param {unknown[]} rest */ function (...rest) {
        const counts = stepping ? fired.inStep : fired.between;
        if (counts.size < 1000) counts.set(key, (counts.get(key) ?? 0) + 1);
        delays.delete(sign * id);
        return apply(callback, this, rest);
      };
      const id = apply(set, self, args);
      delays.set(sign * id, delay);
      return id;
    });
  }
  follow('setTimeout', 1);
  follow('requestAnimationFrame', -1);
  for (const [name, sign] of Object.entries({ clearTimeout: 1, clearInterval: 1, cancelAnimationFrame: -1 })) {
    wrap(window, name, (clear, self, args) => {
      delays.delete(sign * args[0]);
      return apply(clear, self, args);
    });
  }
  listen('roombrowser:begin', () => {
    delays.clear();
    fired.inStep.clear();
  });
  listen('roombrowser:stepping', (event) => { stepping = /** @type {CustomEvent} */ (event).detail; });
  listen('roombrowser:timers', (event) => {
    const longest = /** @type {CustomEvent} */ (event).detail;
    delays.forEach((delay) => { if (delay <= longest) event.preventDefault(); });
  });
})();
