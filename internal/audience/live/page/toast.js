// @ts-check
// A remark that shows for a moment.
import { byId } from './dom.js';

const toastMs = 6000;
let timer = 0;

/** @param {string} text */
export function toast(text) {
  const element = Object.assign(byId('toast'), { hidden: false, textContent: text });
  clearTimeout(timer);
  timer = setTimeout(() => { element.hidden = true; }, toastMs);
}
