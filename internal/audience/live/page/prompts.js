// @ts-check
// Native dialogs, which Chrome draws outside the page and so in no frame.
import { byId, changeDetector, setText, typed } from './dom.js';
import { focusKeyboard } from './keyboard.js';

/** @import { Send, State } from './protocol.js' */

/** @type {Record<string, {title: string, accept: string}>} */
const dialogWords = {
  beforeunload: { title: 'Leave this page?', accept: 'Leave' },
  credentials: { title: 'The site asks for a name and password', accept: 'Sign in' },
};

/**
 * Shows a prompt or takes it away. One that goes hands the keys back to the page.
 * @param {HTMLElement} prompt
 * @param {boolean} open
 */
export function setOpen(prompt, open) {
  if (!open && prompt.contains(document.activeElement)) focusKeyboard();
  prompt.hidden = !open;
}

/**
 * Everyone who may see the page sees its dialog; the controller answers it.
 * @param {Send} send
 * @returns {(state: State) => void}
 */
export function dialogPrompt(send) {
  const form = byId('dialog');
  const user = typed('dialog-user', HTMLInputElement);
  const text = typed('dialog-text', HTMLInputElement);
  const changed = changeDetector();

  /** @param {boolean} accept */
  function answer(accept) {
    send(accept ? { type: 'dialog', accept, user: user.value, text: text.value } : { type: 'dialog', accept });
    text.value = '';
  }

  form.addEventListener('submit', (event) => {
    event.preventDefault();
    answer(true);
  });
  form.addEventListener('keydown', (event) => {
    if (event.key === 'Escape') answer(false);
  });
  byId('dialog-dismiss').addEventListener('click', () => answer(false));

  return ({ dialog: open, driving, pause }) => {
    const dialog = pause && !driving ? undefined : open; // The question's card quotes it, and leaves the frame clear.
    if (!changed([dialog, driving])) return;
    setOpen(form, dialog !== undefined);
    user.value = '';
    text.value = dialog?.default ?? '';
    if (!dialog) return;
    const credentials = dialog.kind === 'credentials';
    const takesText = credentials || dialog.kind === 'prompt';
    const words = dialogWords[dialog.kind] ?? { title: 'The page says', accept: 'OK' };
    setText('dialog-title', words.title);
    setText('dialog-message', dialog.message);
    setText('dialog-accept', words.accept);
    setText('dialog-text-label', credentials ? 'Password' : 'Your answer');
    text.type = credentials ? 'password' : 'text';
    byId('dialog-user-row').hidden = !driving || !credentials;
    byId('dialog-text-row').hidden = !driving || !takesText;
    byId('dialog-dismiss').hidden = dialog.kind === 'alert';
    byId('dialog-actions').hidden = !driving;
    if (credentials) user.focus();
    else (takesText ? text : byId('dialog-accept')).focus();
  };
}
