// @ts-check
// What counts as a control, and what state it is in.

const controlRoles = new Set(['button', 'link', 'checkbox', 'radio', 'switch', 'textbox', 'searchbox', 'combobox', 'spinbutton', 'slider',
  'tab', 'menuitem', 'menuitemcheckbox', 'menuitemradio', 'option', 'treeitem']);
const fieldRoles = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider', 'listbox', 'file']);

/** @type {Record<string, string>} */
const inputRoles = {
  button: 'button', submit: 'button', reset: 'button', image: 'button', checkbox: 'checkbox', radio: 'radio',
  range: 'slider', number: 'spinbutton', file: 'file', hidden: '',
};

/** Code editors that draw their text themselves and take keys in a hidden field. */
const codeEditors = '.CodeMirror, .ace_editor, .monaco-editor[role=code]';
const fields = 'input:not([type=hidden]), select, textarea';

/** The role of a control that says what it is, else ''. @param {Element} element @returns {string} */
function roleOf(element) {
  const role = element.getAttribute('role')?.trim().split(' ')[0].toLowerCase();
  if (role && controlRoles.has(role)) return role === 'searchbox' ? 'textbox' : role;
  switch (element.localName) {
    case 'a': case 'area': return element.hasAttribute('href') ? 'link' : '';
    case 'button': case 'summary': return 'button';
    case 'select': return /** @type {HTMLSelectElement} */ (element).multiple ? 'listbox' : 'combobox';
    case 'textarea': return 'textbox';
    case 'input': return inputRoles[/** @type {HTMLInputElement} */ (element).type] ?? 'textbox';
    case 'label': { const field = standsFor(element); return field ? roleOf(field) : ''; }
    default: return isEditorRoot(element) ? 'textbox' : submenuRole(element);
  }
}

/** Some libraries give each item of a menu its role, but for those that open a submenu. @param {Element} element */
function submenuRole(element) {
  const opens = element.hasAttribute('aria-haspopup') && element.ariaHasPopup !== 'false';
  return opens && element.parentElement?.matches('[role=menu], [role=menubar]') && !element.querySelector(':scope > :is(a[href], button, [role^=menuitem])') ? 'menuitem' : '';
}

/** @param {Element} element */
function isEditorRoot(element) {
  if (element.localName === 'div' || element.localName === 'pre') {
    if (element.matches(codeEditors)) return true;
  }
  const editable = element.hasAttribute('contenteditable') || element === document.body;
  return editable && /** @type {HTMLElement} */ (element).isContentEditable && (element === document.body || !element.parentElement?.isContentEditable);
}

/** The hidden checkbox, radio or file input that a label is shown in place of. @param {Element} label */
function standsFor(label) {
  const field = label instanceof HTMLLabelElement ? label.control : null;
  return field instanceof HTMLInputElement && /^(checkbox|radio|file)$/.test(field.type) && isTuckedAway(field) ? field : null;
}

/** @param {Element} field */
function isTuckedAway(field) {
  const { width, height, right } = field.getBoundingClientRect();
  const style = getComputedStyle(field);
  return width <= 2 || height <= 2 || right + scrollX < 0 || style.opacity === '0' || style.visibility !== 'visible' || style.clip !== 'auto';
}

/** The element that holds a control's value and takes its keys. @param {Element} control @returns {Element} */
function fieldOf(control) {
  if (control.matches(fields) || (!control.firstElementChild && control.localName !== 'label')) return control;
  if (control.matches(codeEditors)) return control.querySelector('.native-edit-context, textarea') ?? control;
  return standsFor(control) ?? (/** @type {HTMLElement} */ (control).isContentEditable ? control : control.querySelector(fields)) ?? control;
}

/** What a person takes for the control: libraries draw a dropdown round a sliver of an input. @param {Element} control */
function faceOf(control) {
  if (!(control instanceof HTMLInputElement) || !(control.role === 'combobox' || control.readOnly)) return control;
  let face = /** @type {Element} */ (control);
  let above = control.parentElement;
  for (let level = 0; above && level < 4 && above.offsetHeight < 90 && !above.querySelector('label'); level++, above = above.parentElement) {
    if (above.querySelectorAll(fields).length > 1) break;
    if (/select|combo|picker|dropdown|cascader|-control\b/i.test(attribute(above, 'class'))) face = above;
  }
  return face;
}

/** Whether a script made the element take clicks or drags. @param {Element} element */
const hasHandler = (element) => listening.has(element) || element.hasAttribute('onclick') || element.hasAttribute('onmousedown')
  || element.hasAttribute('ondblclick') || element.getAttribute('draggable') === 'true';

const handCursor = /^(pointer|grab|move)$/;

/** Whether a class such as menu-item-selected or is-open says so. @param {Element | null} element @param {RegExp} state */
function classSays(element, state) {
  return !!element?.getAttribute('class') && [...element.classList].some((name) => state.test(name) && !/[:[]|(^|-)(not?|un)-|child|parent/.test(name));
}

/** @param {Element} control */
function isDisabled(control) {
  return control.matches(':disabled') || fieldOf(control).matches(':disabled') || control.closest('[aria-disabled=true]') !== null
    || classSays(control, /(^|[-_])disabled$/) || (control.matches(fields) && control.closest('.disabled') !== null && getComputedStyle(control).pointerEvents === 'none');
}

/** Whether a link or button has nothing that could give it a state. Most have not, and this is quick to tell. @param {Element} control */
function isPlain(control) {
  return (control.localName === 'a' || control.localName === 'button') && !control.firstElementChild && !control.parentElement?.hasAttribute('class')
    && control.getAttributeNames().every((name) => name === 'href' || name === 'type' || name === 'onclick') && !control.closest(':disabled, [aria-disabled], [aria-sort]');
}

/** The state that follows a control's name, such as ['checked=true']. @param {Element} control @param {string} role */
function stateOf(control, role) {
  /** @type {string[]} */
  const state = [];
  if (isPlain(control)) return state;
  const field = fieldOf(control);
  // A library often marks the item round the part that takes the click.
  const item = control.previousElementSibling ? null : control.parentElement;
  const checkable = field instanceof HTMLInputElement && /^(checkbox|radio)$/.test(field.type);
  const checked = checkable ? (field.indeterminate ? 'mixed' : String(field.checked)) : control.ariaChecked ?? (classSays(control, /(^|[-_])checked$/) ? 'true' : '');
  if (checked) state.push(`checked=${checked === 'mixed' ? checked : checked === 'true'}`);
  if (control.ariaPressed) state.push(`pressed=${control.ariaPressed === 'true'}`);

  const opened = /(^|[-_])(opened|expanded)$|(^|is-|--|menu-)open$/;
  if (control.ariaExpanded) state.push(`expanded=${control.ariaExpanded === 'true'}`);
  else if (control.localName === 'summary') state.push(`expanded=${!!item?.hasAttribute('open')}`);
  else if (classSays(control, opened) || classSays(item, opened)) state.push('expanded=true');

  const selected = /(^|[-_])(selected|active|current)$/;
  const marked = !checked && !fieldRoles.has(role) && (classSays(control, selected) || (item?.localName === 'li' && !control.nextElementSibling && classSays(item, selected))
    || (control.localName === 'span' && control.hasAttribute('tabindex') && classSays(control.closest('li'), /(^|[-_])selected$/)));
  if (control.ariaSelected === 'true' || (control.ariaCurrent ?? 'false') !== 'false' || marked) state.push('selected=true');

  const sort = control.closest('[aria-sort]')?.ariaSort;
  if (sort === 'ascending' || sort === 'descending') state.push(`sort=${sort}`);
  if (field.hasAttribute('required') || field.ariaRequired === 'true') state.push('required');
  if (field.ariaInvalid === 'true' || field.matches(':user-invalid')) state.push('invalid');
  if (role === 'textbox' && field.hasAttribute('readonly')) state.push('readonly');
  if (isDisabled(control)) state.push('disabled');
  return state;
}

/** What a field holds. The caller has made sure that it is not secret. @param {Element} control @param {number} most */
function heldBy(control, most) {
  if (control instanceof HTMLSelectElement) return [...control.selectedOptions].map((option) => tidy(option.label)).join(', ');
  if (control.matches(codeEditors)) {
    return [...control.querySelectorAll('.CodeMirror-line, .ace_line, .view-line')].map((line) => line.textContent).join('\n');
  }
  const field = fieldOf(control);
  if (field instanceof HTMLInputElement && field.type === 'file') return [...field.files ?? []].map((file) => file.name).join(', ');
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    const face = faceOf(control);
    return field.value || (face === field ? '' : textOf(face, most, '[class*=placeholder i], [role=listbox], [aria-live]'));
  }
  if (control instanceof HTMLElement && control.isContentEditable) return control.innerText.trim();
  return control.ariaValueText ?? control.ariaValueNow ?? textOf(control, most, '[role=listbox]');
}
