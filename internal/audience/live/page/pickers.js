// @ts-check
// Chrome's own pickers are in no frame, so the controller gets those of their own browser.
import { byId, changeDetector, make, setText, typed } from './dom.js';
import { setOpen } from './prompts.js';

/** @import { Option, Send, State } from './protocol.js' */

/** @type {Record<string, string>} */
const nouns = { date: 'a date', time: 'a time', 'datetime-local': 'a date and time', month: 'a month', week: 'a week', color: 'a colour' };
/** @type {Record<string, string>} for a browser that has no such field, and shows a plain one */
const examples = { month: '2027-03', week: '2027-W09' };
const mostBytes = 100 * 2 ** 20;

/**
 * @param {Send} send
 * @param {HTMLElement} form
 * @param {string} cancel the id of its button
 */
function cancellable(send, form, cancel) {
  byId(cancel).addEventListener('click', () => send({ type: 'pick' }));
  form.addEventListener('keydown', (event) => {
    if (event.key === 'Escape') send({ type: 'pick' });
  });
}

/**
 * Dates, times and colours.
 * @param {Send} send
 * @returns {(state: State) => void}
 */
export function valuePicker(send) {
  const form = byId('picker');
  const field = typed('picker-value', HTMLInputElement);
  const changed = changeDetector();

  cancellable(send, form, 'picker-cancel');
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    send({ type: 'pick', value: field.value });
  });

  return (state) => {
    const picker = state.picker && nouns[state.picker.kind] ? state.picker : undefined;
    if (!changed(picker?.id)) return;
    setOpen(form, picker !== undefined);
    if (!picker) return;
    const { kind, name = '', value = '', min = '', max = '', step = '' } = picker;
    setText('picker-title', `Choose ${nouns[kind]}`);
    setText('picker-name', name);
    field.type = kind;
    Object.assign(field, { min, max, step, value, placeholder: examples[kind] ?? '' });
    field.focus();
  };
}

/**
 * @param {Send} send
 * @param {((files: File[]) => Promise<string>)} [post] answers what went wrong, if anything. Without it no file can be sent.
 * @returns {(state: State) => void}
 */
export function filePicker(send, post) {
  const form = byId('files');
  const field = typed('files-field', HTMLInputElement);
  const choose = typed('files-choose', HTMLButtonElement);
  const changed = changeDetector();

  /** @param {File[]} files */
  async function give(files) {
    if (!files.length || !post) return;
    const tooLarge = files.reduce((sum, file) => sum + file.size, 0) > mostBytes;
    choose.disabled = true;
    setText('files-problem', '');
    setText('files-hint', `Sending ${files.map((file) => file.name).join(', ')}…`);
    setText('files-problem', tooLarge ? 'The page can be given at most 100 MB at once.' : await post(files));
    ready();
  }

  function ready() {
    field.value = '';
    choose.disabled = !post;
    setText('files-hint', post ? 'From this device, up to 100 MB.' : "A file cannot be sent from here. Open the run's live link in a browser.");
  }

  cancellable(send, form, 'files-cancel');
  choose.addEventListener('click', () => field.click());
  field.addEventListener('change', () => give([...field.files ?? []]));
  form.addEventListener('dragover', (event) => event.preventDefault());
  form.addEventListener('drop', (event) => {
    event.preventDefault();
    give([...event.dataTransfer?.files ?? []]);
  });

  return (state) => {
    const picker = state.picker?.kind === 'file' ? state.picker : undefined;
    if (!changed(picker?.id)) return;
    setOpen(form, picker !== undefined);
    if (!picker) return;
    Object.assign(field, { accept: picker.accept ?? '', multiple: picker.multiple === true });
    setText('files-title', `The page asks for ${picker.multiple ? 'files' : 'a file'}`);
    setText('files-choose', picker.multiple ? 'Choose files…' : 'Choose a file…');
    setText('files-problem', '');
    ready();
    choose.focus();
    if (post && navigator.userActivation?.isActive) field.click(); // The click on the picture still counts.
  };
}

/**
 * A dropdown's options take the keys. A field's suggestions leave them to the page, until the down arrow.
 * @param {Send} send
 * @returns {(state: State) => void}
 */
export function optionsPicker(send) {
  const form = byId('chooser');
  const list = byId('options');
  const changed = changeDetector();
  const buttons = () => [...list.querySelectorAll('button')];

  cancellable(send, form, 'chooser-cancel');
  form.addEventListener('keydown', (event) => {
    const next = optionAfter(buttons(), event.key);
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
  byId('tools').addEventListener('keydown', (event) => {
    if (form.hidden || event.key !== 'ArrowDown') return;
    event.preventDefault();
    event.stopPropagation();
    buttons()[0]?.focus();
  }, true);

  /** @param {Option} option @param {number} index @param {Option[]} all */
  function itemsFor({ label, value, group, selected = false }, index, all) {
    const button = make('button', { type: 'button', dir: 'auto', tabIndex: -1, onclick: () => send({ type: 'choose', index }) }, label || value);
    button.ariaCurrent = selected ? 'true' : null;
    button.classList.toggle('grouped', !!group);
    return group && group !== all[index - 1]?.group ? [make('h3', { dir: 'auto' }, group), button] : [button];
  }

  return ({ picker }) => {
    const options = picker?.options ?? [];
    if (!changed(options)) return;
    const suggests = picker?.kind === 'suggestions';
    setOpen(form, options.length > 0);
    form.classList.toggle('suggestions', suggests);
    setText('chooser-title', suggests ? 'Suggestions' : picker?.name || 'Choose an option');
    list.replaceChildren(...options.flatMap(itemsFor));
    const chosen = buttons()[Math.max(0, options.findIndex((option) => option.selected))];
    if (chosen) chosen.tabIndex = 0;
    if (suggests) form.scrollIntoView({ block: 'nearest' }); // On a phone they are under the picture.
    else chosen?.focus();
  };
}

/**
 * Where a key moves the focus among the options, as in a native list.
 * @param {HTMLButtonElement[]} options
 * @param {string} key
 */
function optionAfter(options, key) {
  const at = options.findIndex((option) => option === document.activeElement);
  if (key.length === 1 && key !== ' ') {
    return [...options.slice(at + 1), ...options].find((option) => option.textContent?.toLowerCase().startsWith(key.toLowerCase()));
  }
  /** @type {Record<string, number>} */
  const moves = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: options.length - 1 };
  return options[moves[key] ?? -1];
}
