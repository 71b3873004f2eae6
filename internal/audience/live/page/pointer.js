// @ts-check
// Mouse, wheel and touch on the frame, sent on as mouse input.
import { typed } from './dom.js';
import { finishTyping, focusKeyboard } from './keyboard.js';
import { modifiersOf } from './protocol.js';

/** @import { Send } from './protocol.js' */
/** @typedef {{clientX: number, clientY: number}} Point */

const canvas = typed('screen', HTMLCanvasElement);
const buttons = ['left', 'middle', 'right'];
const lineHeight = 40; // Pixels, for a wheel that counts lines.
const tapSlack = 10; // Pixels that a finger may slip and still tap.
const holdMs = 450;
const doubleTapMs = 300;

/**
 * @param {Send} send
 * @param {() => boolean} driving
 */
export function forwardPointer(send, driving) {
  forwardMouse(send, driving);
  forwardTouch(send, driving);
  canvas.addEventListener('contextmenu', (event) => {
    if (driving()) event.preventDefault();
  });
  canvas.addEventListener('wheel', (event) => {
    if (!driving() || event.ctrlKey) return; // A pinch on a trackpad zooms this page.
    event.preventDefault();
    const { deltaX, deltaY } = event; // Firefox counts in lines if it is asked for the unit first.
    const unit = [1, lineHeight, canvas.height][event.deltaMode] ?? 1;
    send({ type: 'wheel', ...fractions(event), deltaX: deltaX * unit, deltaY: deltaY * unit, modifiers: modifiersOf(event) });
  }, { passive: false });
}

/** @param {Point} point */
function fractions({ clientX, clientY }) {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  const clamp = (/** @type {number} */ value) => Math.min(1, Math.max(0, value));
  return { x: clamp((clientX - left) / width), y: clamp((clientY - top) / height) };
}

/**
 * Mouse events count clicks, which pointer events do not. A drag goes on outside the frame.
 * @param {Send} send
 * @param {() => boolean} driving
 */
function forwardMouse(send, driving) {
  /** @type {Set<string>} */
  const held = new Set();
  /** @type {(action: string, event: MouseEvent, button: string | undefined) => void} */
  const forward = (action, event, button) => {
    if (driving()) send({ type: 'mouse', action, ...fractions(event), button, clicks: event.detail, modifiers: modifiersOf(event) });
  };
  canvas.addEventListener('mousedown', (event) => {
    const button = buttons[event.button];
    if (!driving() || !button) return;
    event.preventDefault();
    finishTyping();
    focusKeyboard();
    held.add(button);
    forward('down', event, button);
  });
  addEventListener('mousemove', (event) => {
    if (event.target === canvas || held.size) forward('move', event, [...held][0]);
  });
  addEventListener('mouseup', (event) => {
    const button = buttons[event.button];
    if (button && held.delete(button)) forward('up', event, button);
  });
}

/**
 * A tap clicks, a swipe scrolls, and a finger that first holds still drags. Two fingers are left to the browser.
 * @param {Send} send
 * @param {() => boolean} driving
 */
function forwardTouch(send, driving) {
  /** @type {{mode: 'tap' | 'scroll' | 'drag', start: Point, last: Point, hold: number} | undefined} */
  let finger;
  let lastTap = { timeStamp: -Infinity, clientX: 0, clientY: 0 };

  /** @type {(action: string, point: Point, clicks?: number) => void} */
  const press = (action, point, clicks = 1) => send({ type: 'mouse', action, ...fractions(point), button: 'left', clicks });
  /** @type {(a: Point, b: Point) => number} */
  const distance = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  function lift() {
    clearTimeout(finger?.hold);
    if (finger?.mode === 'drag') press('up', finger.last);
    finger = undefined;
  }

  /** @param {PointerEvent} event */
  function tap(event) {
    const clicks = event.timeStamp - lastTap.timeStamp < doubleTapMs && distance(event, lastTap) < 2 * tapSlack ? 2 : 1;
    lastTap = event;
    finishTyping();
    send({ type: 'mouse', action: 'move', ...fractions(event) });
    press('down', event, clicks);
    press('up', event, clicks);
  }

  canvas.addEventListener('pointerdown', (event) => {
    lift();
    if (event.pointerType === 'mouse' || !event.isPrimary || !driving()) return;
    event.preventDefault(); // No mouse events follow.
    const hold = setTimeout(() => {
      if (finger?.mode !== 'tap') return;
      finger.mode = 'drag';
      press('down', finger.start);
    }, holdMs);
    finger = { mode: 'tap', start: event, last: event, hold };
  });
  canvas.addEventListener('pointermove', (event) => {
    if (!finger || (finger.mode === 'tap' && distance(event, finger.start) < tapSlack)) return;
    if (finger.mode === 'drag') {
      press('move', event, 0);
    } else {
      finger.mode = 'scroll';
      const scale = canvas.width / canvas.clientWidth;
      const [deltaX, deltaY] = [finger.last.clientX - event.clientX, finger.last.clientY - event.clientY];
      send({ type: 'wheel', ...fractions(finger.start), deltaX: deltaX * scale, deltaY: deltaY * scale });
    }
    finger.last = event;
  });
  canvas.addEventListener('pointerup', (event) => {
    if (finger?.mode === 'tap') tap(event);
    lift();
  });
  canvas.addEventListener('pointercancel', lift);
  canvas.addEventListener('touchend', (event) => {
    if (driving() && event.cancelable) event.preventDefault(); // The phone's keyboard stays up.
  });
}
