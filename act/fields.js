// @ts-check
// Gets fields ready for keys, and chooses in dropdowns.

/** How a control takes a value: as keys in a line, a text area or an editor, set whole, chosen, as a file, or not at all. @param {Element} control */
function fieldKind(control) {
  const field = fieldOf(control);
  if (field instanceof HTMLSelectElement) return field === control ? 'select' : '';
  if (control.matches(codeEditors) || control.closest('.cm-editor')) return 'code';
  if (field instanceof HTMLTextAreaElement) return 'area';
  if (!(field instanceof HTMLInputElement)) return /** @type {HTMLElement} */ (field).isContentEditable ? 'rich' : '';
  if (/^(date|time|datetime-local|month|week|color|range)$/.test(field.type)) return 'set';
  if (field.type === 'file') return 'file';
  return /^(checkbox|radio|button|submit|reset|image)$/.test(field.type) ? '' : 'line';
}

/** The element that takes a control's value, for a call by reference. @param {Handle} handle */
function fieldElement(handle) {
  const control = elementOf(handle);
  return control && fieldOf(control);
}

/** Focuses a field and selects what it holds. @param {Handle} handle */
async function focusField(handle) {
  const control = elementOf(handle);
  if (!control) return { problem: 'gone' };
  const field = /** @type {HTMLInputElement} */ (fieldOf(control));
  field.focus({ preventScroll: true });
  // A mask places its caret a moment after the focus.
  for (let frames = 0; frames < 4 && timersPending(50); frames++) await nextFrame();
  if (!holds(field, focusedElement())) return { problem: 'unfocused' };
  if (field.readOnly || field.ariaReadOnly === 'true') return { problem: 'readonly' };
  if (/^(line|area)$/.test(fieldKind(control))) field.select();
  return { filled: field.value !== '' };
}

/** Gives the focus to a control, for a key. @param {Handle} handle */
function focusControl(handle) {
  const control = elementOf(handle);
  if (!control) return { problem: 'gone' };
  const field = /** @type {HTMLElement} */ (control.localName === 'label' || fieldKind(control) ? fieldOf(control) : control);
  if (!holds(field, focusedElement())) field.focus();
  if (!holds(field, focusedElement())) /** @type {HTMLElement | null} */ (nearest(control, '[tabindex]'))?.focus();
  const focused = focusedElement();
  return focused && focused !== document.body || control === document.body ? { secret: !!focused && isSecret(focused) } : { problem: 'unfocused' };
}

/**
 * Offers a code editor the text as a paste, which is the one input that it neither indents nor closes brackets in.
 * The clipboard is not touched. @param {string} text @returns {boolean} whether the editor took it
 */
function offerPaste(text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  return focusedElement()?.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true })) === false;
}

/** @param {Element} field */
function announceChange(field) {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

/** Sets a date, a time, a colour or a slider, whose keys differ with the locale. @param {Handle} handle @param {string} text */
function setField(handle, text) {
  const field = /** @type {HTMLInputElement | undefined} */ (fieldElement(handle));
  if (!field) return { problem: 'gone' };
  if (field.readOnly) return { problem: 'readonly' };
  const trial = Object.assign(document.createElement('input'), { type: field.type, value: text.trim() });
  if (text.trim() && (!trial.value || (field.type === 'color' && !text.includes(trial.value) && trial.value === '#000000'))) return { problem: 'format' };
  field.focus({ preventScroll: true });
  field.value = text.trim();
  announceChange(field);
  return {};
}

/** Letters and digits alone, since masks and editors add and drop the rest. @param {string} text */
const essence = (text) => text.normalize('NFKC').toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Whether the field took the text. @param {Handle} handle @param {string} text */
function holdsText(handle, text) {
  const control = elementOf(handle);
  if (!control || fieldKind(control) === 'code') return {}; // an editor draws only the lines in view
  const field = /** @type {HTMLInputElement} */ (fieldOf(control));
  const value = field.value ?? field.innerText;
  // A field of tags, or one of a row of digit boxes, hands its text on.
  const handedOn = !value && (essence(field.parentElement?.parentElement?.textContent ?? '').includes(essence(text)));
  const took = essence(text) ? essence(value).includes(essence(text)) || handedOn || (!!value && Number(value) === Number(text)) : !!text.trim() || !/[\p{L}1-9]/u.test(value);
  return took ? {} : { problem: 'lost' };
}

/** @param {string} text */
const folded = (text) => tidy(text).normalize('NFKC').toLowerCase();

/**
 * The one that is called `wanted`, else the only one that holds it.
 * @template T @param {T[]} options @param {string} wanted @param {(option: T) => string[]} namesOf
 */
function bestOption(options, wanted, namesOf) {
  const partial = options.filter((option) => folded(namesOf(option)[0]).includes(folded(wanted)));
  return options.find((option) => folded(namesOf(option)[0]) === folded(wanted))
    ?? options.find((option) => namesOf(option).map(folded).includes(folded(wanted))) ?? (partial.length === 1 ? partial[0] : undefined);
}

/** Chooses in a native select. In one that takes several, it adds to the choice. @param {Handle} handle @param {string | number} wanted a label, a value or an index */
function chooseNative(handle, wanted) {
  const select = elementOf(handle);
  if (!(select instanceof HTMLSelectElement)) return { problem: 'gone' };
  const options = [...select.options];
  const option = typeof wanted === 'number' ? options[wanted] : bestOption(options, wanted, ({ label, value }) => [label, value]);
  if (!option) return { problem: 'option', by: options.slice(0, 100).map(({ label }) => clip(tidy(label), 60)).join(' | ') };
  if (option.matches(':disabled')) return { problem: 'disabled' };
  select.focus({ preventScroll: true });
  option.selected = true;
  announceChange(select);
  return {};
}

/** The native select whose popup is open, which no frame shows. */
function openSelect() {
  const select = focusedElement();
  if (!(select instanceof HTMLSelectElement) || !select.matches(':open')) return null;
  return { handle: targetOf(select).handle, options: [...select.options].slice(0, 2000).map(({ label }) => clip(tidy(label), longestName)) };
}

const dropdownOptions = '[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox], [role=treeitem], [class*=option i], [class*=dropdown i] :is(li, a, .item), [class*=select i] li, [class*=menu i] > .item';

/** Options that showed before a dropdown was opened belong to something else. @type {Set<Element>} */
let optionsBefore = new Set();

/** @param {Element} control */
function shownOptions(control) {
  const roots = [document, /** @type {ParentNode} */ (control.getRootNode())];
  const all = [...new Set(roots.flatMap((root) => [...root.querySelectorAll(`${dropdownOptions}, li`)]))];
  const shown = all.filter((option) => isShown(option) && boxOf(option).width > 2 && boxOf(option).height > 2 && !option.contains(control));
  return shown.filter((option) => !option.querySelector('[role=option], li'));
}

/** Notes what shows before a script-made dropdown opens, and says whether it is open already. @param {Handle} handle */
function isDropdownOpen(handle) {
  const control = elementOf(handle);
  const open = !!control && stateOf(control, 'combobox').includes('expanded=true');
  optionsBefore = new Set(control && !open ? shownOptions(control) : []);
  return open;
}

/**
 * Finds an option in the open dropdown. With `further` it first scrolls the list, which may draw only what is in view.
 * @param {Handle} handle @param {string} wanted @param {boolean} further
 */
async function findOption(handle, wanted, further) {
  const control = elementOf(handle);
  if (!control) return { problem: 'gone' };
  const fresh = () => shownOptions(control).filter((option) => !optionsBefore.has(option) || option.role === 'option');
  /** @param {Element} option */
  const namesOf = (option) => [textOf(option), attribute(option, 'data-value'), attribute(option, 'value'), attribute(option, 'title')];
  let options = fresh();
  const list = further && options[0] && scrollerAround(options[0], 'y');
  for (let pages = 0; list && pages < 300 && !options.some((option) => folded(textOf(option)) === folded(wanted)); pages++) {
    const before = list.scrollTop;
    list.scrollTop = pages ? before + list.clientHeight : 0;
    if (pages && list.scrollTop === before) break;
    await nextFrame();
    options = fresh();
  }
  const exact = options.filter((option) => namesOf(option).map(folded).includes(folded(wanted)));
  const option = exact.at(-1) ?? (further ? bestOption(options, wanted, namesOf) : undefined);
  if (!option) {
    const focused = focusedElement();
    const searchable = focused instanceof HTMLInputElement && !focused.readOnly && fieldKind(focused) === 'line' && !isSecret(focused);
    return { problem: 'option', searchable, by: options.slice(0, 60).map((one) => clip(textOf(one), 60)).join(' | ') };
  }
  return targetOf(option);
}
