// @ts-check
// A recorded person's typing, keys and choices.

/** @type {{field: Element, control: Element, about?: object, timer: number, erases: boolean, told?: string} | undefined} */
let typingIn;

/** Editors and masks change their text by script, so it is read again a moment after each edit. @param {Element} field @param {boolean} erases */
function noteEdit(field, erases) {
  if (typingIn?.field !== field) {
    const scene = beginGesture();
    const control = listedAround(field, scene);
    if (!control) return;
    typingIn = { field, control, about: describeGesture(control, scene), timer: 0, erases };
    typingIn.told = typedText();
  }
  clearTimeout(typingIn.timer);
  Object.assign(typingIn, { erases, timer: setTimeout(flushTyping, 50) });
}

function typedText() {
  if (!typingIn) return '';
  const { field, control } = typingIn;
  const isPlainField = (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) && fieldKind(control) !== 'code';
  if (isPlainField) return field.value;
  const lines = control.closest('.cm-editor')?.querySelectorAll('.cm-line');
  return lines ? [...lines].map((line) => line.textContent).join('\n') : heldBy(control, 100000).replaceAll('\u00a0', ' ').replaceAll('\u200b', '');
}

/** @param {boolean} [sure] the field is known to have changed */
function flushTyping(sure = false) {
  if (!typingIn || (!typingIn.timer && !sure)) return;
  clearTimeout(typingIn.timer);
  const { field, control, about, erases, told } = typingIn;
  const text = typedText();
  typingIn.timer = 0;
  if ((text === told && !(sure && about)) || (!text && !erases) || !control.isConnected) return; // A field of tags, or a chat's, hands its text on.
  const secret = isSecret(field);
  tellGesture({ kind: about ? 'edit' : 'more', ...about, secret, text: secret ? '' : text });
  Object.assign(typingIn, { about: undefined, told: text });
  restSoon();
}

/** @param {Element} element */
const takesKeys = (element) => /^(line|area|rich|code|set)$/.test(fieldKind(element)) || !!element.closest(codeEditors);

/** @param {Event} event */
function noteInput(event) {
  const field = elementOfEvent(event);
  if (field instanceof HTMLSelectElement) {
    const scene = beginGesture();
    const chosen = [...field.selectedOptions].map((option) => optionName(option, field));
    tellGesture({ kind: 'select', ...describeGesture(listedAround(field, scene), scene), options: chosen });
    restSoon();
  } else if (field instanceof HTMLInputElement && field.type === 'file') {
    tellGesture({ kind: 'files', options: [...field.files ?? []].map((file) => file.name) });
  } else if (field && takesKeys(field)) {
    noteEdit(field, !(event instanceof InputEvent) || /^delete|^history/.test(event.inputType));
    if (event.type === 'input') flushTyping(true);
  }
}

/** An option's label, after its group's if another has the same. @param {HTMLOptionElement} option @param {HTMLSelectElement} select */
function optionName(option, select) {
  const hasTwin = [...select.options].some((other) => other !== option && other.label === option.label);
  return tidy(`${hasTwin ? option.closest('optgroup')?.label ?? '' : ''} ${option.label}`) || option.value;
}

const silentKeys = /^(Shift|Control|Alt|AltGraph|Meta|CapsLock|NumLock|Tab|Dead|Process|Unidentified|F5)$/;
const movingKeys = /^(Arrow\w+|Home|End|Page(Up|Down))$/;
/** Chrome's own shortcuts. Where they lead is heard of in other ways. */
const chromesKeys = /^(Alt\+(Arrow(Left|Right)|d)|(Control|Meta)\+(Shift\+)?([lrtwn[\]\d]|Page(Up|Down)))$/i;
let movedByKey = false;

/** @param {KeyboardEvent} event */
function noteKey(event) {
  const element = focusedElement();
  const { key } = event;
  movedByKey = movingKeys.test(key);
  if (!element || silentKeys.test(key) || event.isComposing || element instanceof HTMLSelectElement) return;
  const held = modifiersIn(event).filter((name) => name !== 'Shift' || key.length > 1 || event.ctrlKey || event.metaKey);
  const name = [...held, key === ' ' ? 'Space' : key].join('+');
  if (chromesKeys.test(name)) return;
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
  const root = /** @type {Document} */ (element.getRootNode());
  const active = root.getElementById?.(attribute(element, 'aria-activedescendant'));
  if (isShortcut && /^[acvxzy]$/i.test(key) && !takesKeys(element)) return;
  if (movedByKey && (active || element.matches('[role^=menuitem], [role=option], [role=radio], [type=radio]'))) return; // The choice that follows says it all.
  if (takesKeys(element) && editsText(event, element, isShortcut)) {
    noteEdit(element, /^(Backspace|Delete|x|z)$/i.test(key));
    return;
  }
  const scene = beginGesture();
  const control = listedAround(element, scene);
  const option = name === 'Enter' && active && listedAround(active, scene);
  const activates = control === element && !fieldRoles.has(roleOf(element)) && element.matches(name === 'Enter' ? 'a, button, summary, [role], [type=submit], [type=button]' : name === 'Space' ? 'button, summary, input, [role]' : ':not(*)');
  if (option || activates) {
    lastControl = option || control;
    tellGesture({ kind: 'press', ...describeGesture(lastControl, scene) });
    tellGesture({ kind: 'release' });
  } else {
    const makesLine = key === 'Enter' && takesKeys(element) && fieldKind(element) !== 'line';
    noteOtherKey(event, { kind: 'key', ...describeGesture(control, scene), key: name, sure: key === 'Enter' && takesKeys(element) }, makesLine ? element : null, gistOf(scene));
  }
  restSoon();
}

/** @param {KeyboardEvent} event @param {Element} field @param {boolean} isShortcut */
function editsText({ key }, field, isShortcut) {
  if (/^Arrow(Up|Down)$/.test(key) && fieldKind(field) === 'line' && /** @type {HTMLInputElement} */ (field).type !== 'number') return false;
  return /^(Backspace|Delete|Insert)$/.test(key) || movingKeys.test(key) || (isShortcut ? /^[acvxzy]$/i.test(key) : [...key].length === 1);
}

/**
 * Enter in an editor is a line of its text, unless the page sends the text or moves on to another field.
 * @param {KeyboardEvent} event @param {Record<string, unknown>} gesture @param {Element | null} editor @param {string} gist
 */
function noteOtherKey(event, gesture, editor, gist) {
  if (!editor || modifiersIn(event).length) {
    const addsLine = editor instanceof HTMLTextAreaElement && gesture.key === 'Shift+Enter' && !editor.closest(codeEditors);
    if (!addsLine) tellGesture(gesture);
    awaitEffect(gist);
    setTimeout(() => { if (event.defaultPrevented) settleDoubt(); });
    return;
  }
  const text = () => /** @type {HTMLTextAreaElement} */ (editor).value ?? editor.textContent ?? '';
  const hadText = text() !== '';
  const isPlain = editor instanceof HTMLTextAreaElement && !editor.closest(codeEditors);
  judgeEnter = () => {
    if (isPlain ? event.defaultPrevented : focusedElement() !== editor || (hadText && !text())) tellGesture(gesture);
  };
  setTimeout(settleEnter, 30);
}

/** @type {(() => void) | undefined} */
let judgeEnter;

function settleEnter() {
  judgeEnter?.();
  judgeEnter = undefined;
}

/** A click that no press made: an arrow key on a radio button, or a button that opens a hidden field's chooser. @param {MouseEvent} event */
function noteClick(event) {
  const element = elementOfEvent(event);
  if (element?.matches('input[type=file]')) noteChooser();
  if (!event.isTrusted || !movedByKey || event.detail || !element?.matches('[type=radio]')) return;
  const scene = beginGesture();
  tellGesture({ kind: 'press', ...describeGesture(listedAround(element, scene) ?? /** @type {HTMLInputElement} */ (element).labels?.[0] ?? null, scene) });
  tellGesture({ kind: 'release' });
}

function noteOpenPicker() {
  if (document.querySelector(openPickers) instanceof HTMLInputElement) noteChooser();
}

function noteChooser() {
  tellGesture({ kind: 'chooser' });
}
