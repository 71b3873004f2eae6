// @ts-check
// Keys, paste and input methods. They arrive in one field, which stays empty but for text being composed.
import { byId, typed } from './dom.js';
import { modifiersOf } from './protocol.js';

/** @import { Send } from './protocol.js' */

const field = typed('keys', HTMLInputElement);
const onTouchScreen = matchMedia('(pointer: coarse)').matches;
const onApple = /Mac|iPhone|iPad/.test(navigator.userAgent);
const doubleEscapeMs = 600;
const pieceOfText = /[^]{1,20000}/gu; // Well within a message's size, and never half a character.

field.placeholder = onTouchScreen ? 'Type here' : 'Your keys go to the page. Press Esc twice to leave it.';

/** On a touch screen, focus would raise a keyboard over the frame. */
export function focusKeyboard() {
  if (!onTouchScreen) field.focus({ preventScroll: true });
}

/** Commits a word that is being composed, so that it reaches the field that it was typed for. */
export function finishTyping() {
  if (!field.value) return;
  field.blur();
  field.focus({ preventScroll: true });
}

/** @param {Send} send */
export function forwardKeyboard(send) {
  /** @type {Map<string, {key: string, code: string}>} */
  const held = new Map();
  let lastEscape = -Infinity;

  /** @param {string} text */
  function sendText(text) {
    for (const piece of text.match(pieceOfText) ?? []) send({ type: 'text', text: piece });
  }

  function flush() {
    sendText(field.value);
    field.value = '';
  }

  function letGo() {
    for (const key of held.values()) send({ type: 'key', action: 'up', ...key });
    held.clear();
  }

  field.addEventListener('keydown', (event) => {
    if (isComposed(event) || isPaste(event)) return;
    event.preventDefault();
    const { key, code } = event;
    if (key === 'Escape' && event.timeStamp - lastEscape < doubleEscapeMs) {
      byId('control').focus();
      return;
    }
    lastEscape = key === 'Escape' ? event.timeStamp : -Infinity;
    held.set(code || key, { key, code });
    send({ type: 'key', action: 'down', key, code, ...meaningOf(event) });
  });
  field.addEventListener('keyup', (event) => {
    const { key, code } = event;
    if (held.delete(code || key)) send({ type: 'key', action: 'up', key, code, modifiers: modifiersOf(event) });
    if (key === 'Meta') letGo(); // A Mac reports no keyup while Command is down.
  });
  field.addEventListener('blur', letGo);
  field.addEventListener('compositionend', flush);
  field.addEventListener('input', (event) => {
    if (!(event instanceof InputEvent && event.isComposing)) flush();
  });
  field.addEventListener('paste', (event) => {
    event.preventDefault();
    sendText(event.clipboardData?.getData('text/plain') ?? '');
  });
}

/**
 * An input method, a dead key or a phone's keyboard has this key, and its text comes later.
 * @param {KeyboardEvent} event
 */
function isComposed(event) {
  return event.isComposing || event.keyCode === 229 || ['Dead', 'Process', 'Unidentified'].includes(event.key);
}

/**
 * Paste means this person's clipboard, and not that of the machine with the run's Chrome.
 * @param {KeyboardEvent} event
 */
function isPaste(event) {
  if (event.key === 'Insert') return event.shiftKey;
  const isV = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() === 'v' : event.code === 'KeyV';
  return isV && !event.altKey && (event.ctrlKey || event.metaKey);
}

/**
 * What a key types. AltGr and a Mac's Option only choose a character, so they are not passed on as a shortcut.
 * @param {KeyboardEvent} event
 */
function meaningOf(event) {
  const isCharacter = !/^[A-Z][A-Za-z0-9]+$/.test(event.key);
  const choosesCharacter = event.getModifierState('AltGraph') || (onApple && event.altKey && !event.ctrlKey && !event.metaKey);
  if (isCharacter && (choosesCharacter || !(event.altKey || event.ctrlKey || event.metaKey))) {
    return { text: event.key, modifiers: event.shiftKey ? 8 : 0 };
  }
  return { modifiers: modifiersOf(event) };
}
