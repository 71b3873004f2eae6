// @ts-check
// Notes alerts and status messages as they show, since many have gone before the page is next read.

const messageBoxes = `[role=alert], [role=status], [aria-live=polite], [aria-live=assertive], output, [class*=toast i], [class*=snack i], [class*=noty],
  [class*=growl], [class*=notification], [class*=notice], [class*=flash], [class*=alert], [class*=-message]`;
const longestMessage = 300;
const mostMessages = 8;
/** A page that changes in more places than this at once is searched whole. */
const mostTouched = 100;
/** Nobody reads what shows for less time than this, in ms. */
const messageDelay = 50;

/** @type {string[]} */
let messages = [];
/** What each box said when it was last looked at. @type {WeakMap<Element, string[]>} */
const lastSaid = new WeakMap();
/** @type {Set<Element>} */
const touched = new Set();
let messageTimer = 0;

const messageObserver = new MutationObserver(touch);

/** @param {MutationRecord[]} changes */
function touch(changes) {
  for (const { target, addedNodes, removedNodes } of changes) {
    if (touched.size > mostTouched) break;
    if (removedNodes[0] instanceof Element) lastSaid.delete(removedNodes[0]);
    const element = target instanceof Element ? target : target instanceof ShadowRoot ? target.host : target.parentElement;
    const added = [...addedNodes].filter((node) => node instanceof Element);
    for (const changed of added.length ? added : [element]) {
      // What is taken out of the body shows nothing new.
      if (changed && changed !== document.body) touched.add(changed);
    }
  }
  if (touched.size) messageTimer ||= setTimeout(noteMessages, messageDelay);
}

/** @param {Node} root */
function watchMessages(root) {
  messageObserver.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter: ['class', 'style', 'hidden', 'open'] });
}
onHook('shadow', watchMessages);
addEventListener('DOMContentLoaded', () => {
  watchMessages(document);
  touched.add(document.documentElement);
  messageTimer ||= setTimeout(noteMessages, messageDelay);
});

function noteMessages() {
  clearTimeout(messageTimer);
  messageTimer = 0;
  const changed = touched.size > mostTouched ? [document.documentElement] : [...touched];
  touched.clear();
  const boxes = new Set(changed.flatMap((element) => {
    const around = nearest(element, messageBoxes);
    return around && isBrief(around) ? [around] : [element, shadowOf(element)].flatMap((root) => [...root?.querySelectorAll(messageBoxes) ?? []].slice(-50));
  }));
  for (const box of new Set([...boxes].filter(isBrief).map(outermostMessage))) noteMessage(box);
}

/** @param {Element} box */
const isBrief = (box) => box.isConnected && box !== document.body && !box.getElementsByTagName('*')[80] && ![...box.querySelectorAll('input, textarea')].some(isShown);

/** A toast's title, text and holder all have its class. @param {Element} box */
function outermostMessage(box) {
  for (let above; (above = nearest(parentOf(box), messageBoxes)) && isBrief(above);) box = above;
  return box;
}

/** @param {Element} box */
function noteMessage(box) {
  const shows = box.checkVisibility() && !box.matches('[class*=spinner], [aria-busy=true]');
  const items = shows && hasWords(textOf(box, 2)) ? new Walk(longestMessage, true).through(box) : [];
  const lines = items.map((item) => item.text ?? ((item.made && !item.tool) || item.role === 'link' ? item.own : '') ?? '').filter(hasWords);
  const before = lastSaid.get(box) ?? [];
  lastSaid.set(box, lines);
  const text = lines.filter((line) => !before.includes(line)).join(' ');
  // What a page says while it asks for a secret is for the person alone.
  if (!text || /^(loading|please wait)\W*$/i.test(text) || [...secretFields, ...document.querySelectorAll('input[type=password]')].some(isShown)) return;
  // Of a count that runs, only where it ended is news.
  const ticked = (/** @type {string} */ earlier) => before.join(' ') === earlier && earlier.replace(/\d+/g, '') === text.replace(/\d+/g, '') && /%|\d\s*(of|\/)\s*\d/.test(text);
  messages = [...messages.filter((earlier) => earlier !== text && !ticked(earlier)), clip(echoHider()(text), longestMessage)].slice(-mostMessages);
}

/** The messages that have shown since this was last called. */
function takeMessages() {
  // document.open() and a frame that was written to never announce their content.
  watchMessages(document);
  touch(messageObserver.takeRecords());
  if (touched.size) noteMessages();
  return messages.splice(0);
}

// "Saved" is often followed by another page before anyone can read this one.
/** @type {any} */ (globalThis).navigation?.addEventListener('navigate', (/** @type {any} */ event) => {
  if (window === top && !event.destination.sameDocument) for (const text of takeMessages()) tellRun(`message ${text}`);
});
