// @ts-check
// A remark that shows for a moment, or until it has been seen.
import { byId, make } from './dom.js';

const toastMs = 6000;
let timer = 0;

/** Takes away a passing remark, which on a phone would lie over a card's buttons. */
export function endToast() {
  if (!byId('toast').childElementCount) byId('toast').hidden = true;
}

/**
 * @param {string} text
 * @param {{stays?: boolean}} [options]
 */
export function toast(text, { stays = false } = {}) {
  const element = byId('toast');
  const hide = () => { element.hidden = true; };
  element.replaceChildren(text, ...(stays ? [make('button', { type: 'button', onclick: hide }, 'OK')] : []));
  element.hidden = false;
  clearTimeout(timer);
  if (!stays) timer = setTimeout(hide, toastMs);
}
