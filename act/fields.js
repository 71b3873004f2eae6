// @ts-check
// Gets fields ready for keys, and sees whether they took them.

const terminals = '.xterm, .terminal, [class*=-terminal i]';

/**
 * How a control takes a value: as text in a line, a text area or an editor, as keys that it passes on, set whole,
 * by a slider's arrows, chosen, as a file, or not at all. @param {Element} control
 */
function fieldKind(control) {
  const field = fieldOf(control);
  if (field instanceof HTMLSelectElement) return field === control ? 'select' : '';
  if (control.matches(codeEditors) || control.closest('.cm-editor')) return 'code';
  if (field instanceof HTMLTextAreaElement) return field.closest(terminals) ? 'keys' : 'area';
  if (control.role === 'slider' && !(field instanceof HTMLInputElement && field.type === 'range')) return 'slider';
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

/**
 * What takes keys with no field: a grid, a drawing, a remote screen. On the bare page they would be shortcuts, and on a button a press.
 * @param {Element | null} focused
 */
function keyTaker(focused) {
  if (focused && focused !== document.body) return roleOf(focused) || focused.matches('dialog, [role=dialog], [role=alertdialog], main, h1, h2') ? null : focused;
  return document.querySelector('canvas:hover');
}

/** What has come of the text that is being typed. @type {{fields: Set<Element>, shown: string}} */
let typing = { fields: new Set(), shown: '' };

addEventListener('input', (event) => {
  const field = focusedElement();
  if (typing.fields.size < 100) for (const one of [event.composedPath()[0], field]) if (one instanceof Element) typing.fields.add(one);
}, true);

/** Where a field's text may turn up once it has been handed on. @param {Element} field */
function surroundings(field) {
  let around = field;
  for (let level = 0; level < 4; level++) around = parentOf(around) ?? around;
  return around;
}

/**
 * Focuses a field and selects what it holds, or with `adding` leaves it as it is.
 * @param {Handle} handle @param {boolean} adding
 */
async function focusField(handle, adding) {
  const control = elementOf(handle);
  if (!control) return { problem: 'gone' };
  const field = /** @type {HTMLInputElement} */ (adding && !fieldKind(control) ? control : fieldOf(control));
  if (!adding) {
    field.focus({ preventScroll: true });
    // A mask places its caret a moment after the focus.
    for (let frames = 0; frames < 4 && timersPending(50); frames++) await nextFrame();
    if (!holds(field, focusedElement())) return { problem: 'unfocused' };
  }
  if (field.readOnly || field.ariaReadOnly === 'true') return { problem: 'readonly' };
  if (!adding && /^(line|area)$/.test(fieldKind(control))) field.select();
  typing = { fields: new Set(), shown: surroundings(field).textContent?.slice(-20000) ?? '' };
  const filled = field.isContentEditable ? !!tidy(field.innerText.replaceAll('\ufeff', '')) || !!field.querySelector('img, table, hr') : !!field.value;
  const isBox = (field.maxLength > 0 && field.maxLength <= 6) || (field.localName === 'input' && boxOf(field).width < 70);
  return { filled, paced: isBox && surroundings(field).querySelectorAll('input').length > 1 };
}

/** Gives the focus to a control, or to the part of it or round it that takes keys. @param {Handle} handle */
function focusControl(handle) {
  const control = elementOf(handle);
  if (!control) return { problem: 'gone' };
  if (control === document.body) return {};
  const field = control.localName === 'label' || fieldKind(control) ? fieldOf(control) : control;
  const parts = [field, control, control.querySelector('[role=slider], [tabindex="0"]'), control.querySelector(`[tabindex], ${fields}`), nearest(control, '[tabindex], a[href], button')];
  for (const part of /** @type {(HTMLElement | null)[]} */ (parts)) {
    const before = focusedElement();
    if (part && !holds(part, before)) part.focus();
    const focused = focusedElement();
    // A widget may send the focus on to a field of its own.
    if (part && focused && focused !== document.body && (holds(part, focused) || focused !== before)) return {};
  }
  return { problem: 'unfocused' };
}

/** @param {Handle} handle */
async function sliderValue(handle) {
  await nextFrame();
  const control = elementOf(handle);
  if (!control) return { problem: 'gone' };
  const value = Number.parseFloat(control.ariaValueNow ?? '');
  return Number.isFinite(value) ? { value } : { problem: 'slider' };
}

/**
 * Offers an editor the text as a paste: the one input that it neither indents nor closes brackets in, and whose line breaks send no chat message.
 * The clipboard is not touched. @param {string} text @returns {Promise<boolean>} whether the editor took it
 */
async function offerPaste(text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  const field = focusedElement();
  if (field?.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true })) === false) return true;
  // An editor that waits for Chrome to paste lends the focus to a hidden box meanwhile.
  for (let frames = 0; frames < 10 && focusedElement() !== field; frames++) await nextFrame();
  return false;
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

/** Whether the field took the text, or passed it on. @param {Handle} handle @param {string} text @param {string} kind */
function holdsText(handle, text, kind) {
  const control = elementOf(handle);
  if (!control || /^(code|keys|slider)$/.test(kind)) return {}; // an editor draws only the lines in view
  const field = /** @type {HTMLInputElement} */ (fieldOf(control));
  /** @param {Element} one @returns {string} */
  const held = (one) => /** @type {HTMLInputElement} */ (one).value ?? /** @type {HTMLElement} */ (one).innerText ?? '';
  const [value, wanted] = [held(field), essence(text)];
  if (!wanted) return text.trim() || !/[\p{L}1-9]/u.test(value) ? {} : { problem: 'lost' };
  /** @param {string} all */
  const linesOf = (all) => all.split(/[\r\n]/).filter(essence).length;
  if (essence(value).includes(wanted)) return kind === 'rich' && linesOf(value) < linesOf(text) ? { note: 'joined' } : {};
  if (value && Number(value) === Number(text)) return {};
  // Boxes that move the focus along, or that share the text out among themselves.
  const around = surroundings(field);
  const boxes = [...around.querySelectorAll('input')];
  if ([[...typing.fields], boxes.slice(boxes.indexOf(field))].some((row) => row[0] === field && essence(row.map(held).join('')).includes(wanted))) return {};
  // A field of tags, or an editor that makes a block of each line.
  /** @param {string} all */
  const times = (all) => essence(all).split(wanted).length;
  const shown = around.textContent?.slice(-20000) ?? '';
  if (times(shown + (kind === 'rich' ? '' : value)) > times(typing.shown) || (kind === 'rich' && times(shown) > 1)) return {};
  if (value) return { problem: 'lost' };
  if (essence(field.parentElement?.parentElement?.textContent ?? '').includes(wanted)) return {};
  const drawsItself = kind === 'area' || isTuckedAway(field) || !!around.querySelector('canvas');
  return drawsItself ? { note: 'passed' } : { problem: 'lost' };
}
