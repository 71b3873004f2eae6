// @ts-check
// Puts what the page copied on this person's own clipboard.
import { byId, typed } from './dom.js';
import { setOpen } from './prompts.js';
import { toast } from './toast.js';

const card = byId('copied');
const field = typed('copied-text', HTMLTextAreaElement);

let isCut = false;

/** @param {{text: string, cut?: boolean}} message */
export async function copy({ text, cut = false }) {
  isCut = cut;
  try {
    await navigator.clipboard.writeText(text);
    done();
  } catch { // Safari wants a tap of its own, and a page without https has no such clipboard.
    field.value = text;
    setOpen(card, true);
    byId('copied-copy').focus();
  }
}

function close() {
  setOpen(card, false);
  field.value = '';
}

function done() {
  close();
  toast(isCut ? 'Only the first million characters were copied to your clipboard.' : 'Copied to your clipboard.', { stays: isCut });
}

byId('copied-cancel').addEventListener('click', close);
byId('copied-copy').addEventListener('click', () => {
  field.select();
  if (document.execCommand('copy')) done();
});
