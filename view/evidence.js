// @ts-check
// What the guard is told about the control that a step acts on. The fields are those of guard.Control.

const mostFields = 60;
const longestDialog = 2000;
/** The owner can read a value whole, up to as much as is kept of a request. */
const longestEvidence = 65536;
const forgeryTokens = ['csrf', 'xsrf', 'nonce', '_token', 'verificationtoken'].map((name) => `:is(meta, input[type=hidden])[name*=${name} i]`).join();

/** @param {Element} control */
function evidenceOf(control) {
  const role = roleOf(control) || 'button';
  const form = formOf(control);
  const submits = !!form && control.matches(submitButtons);
  const dialog = dialogAround(control);
  const row = nearest(control, rows) ?? listItemOf(control);
  const hide = echoHider();
  const { items, via = '' } = subjectOf(control, dialog);
  return {
    role, name: hide(nameOf(control, role)), tag: control.localName, hints: hintsOf(control), href: destinationOf(control), submits,
    type: control instanceof HTMLInputElement || control instanceof HTMLButtonElement ? control.type : '',
    popup: opensSomething(control),
    form: form && formEvidence(form, submits ? control : null, hide),
    dialog: dialog ? hide(clip(textOf(dialog, longestDialog), longestDialog)) : '',
    row: row ? hide(clip(textOf(row, 200), 200)) : '',
    heading: headingAbove(control),
    around: surroundingsOf(control),
    staged: isStaged(control, form),
    code: [...document.querySelectorAll(`${codeEditors}, .cm-editor, .xterm`)].slice(0, mostItems).some(isShown),
    signs: !!document.querySelector(forgeryTokens),
    items: items.map(hide), via: hide(via),
    edits: editsAround(form, dialog, hide),
  };
}

/** @param {Element} control */
function surroundingsOf(control) {
  const names = [];
  for (let above = parentOf(control); above && above !== document.body && names.length < 8; above = parentOf(above)) {
    names.push(clip(tidy(`${above.localName === 'nav' ? 'navigation' : attribute(above, 'role')} ${attribute(above, 'id')} ${attribute(above, 'class')}`), 100));
  }
  return tidy(names.join(' '));
}

/** Whether a choice waits for a button: its form's, or the one beside it. @param {Element} control @param {HTMLFormElement | null} form */
function isStaged(control, form) {
  return control instanceof HTMLSelectElement && (!!(form && submitterOf(form)) || !!control.nextElementSibling?.matches('button, [type=button], [type=submit]'));
}

const editables = `${fields}, [contenteditable=true], [contenteditable=""]`;

/**
 * What each field held when a step, or a person, first came near it. Pages that scripts draw have no default values.
 * @type {Map<HTMLInputElement, {value: string, dialog: Element | null, form: HTMLFormElement | null}>}
 */
const firstValues = new Map();
let firstValuesAt = '';

/** @param {HTMLInputElement} field */
function shownValue(field) {
  if (/^(checkbox|radio)$/.test(field.type)) return field.checked ? 'on' : 'off';
  return isSecret(field) ? field.value : heldBy(field, longestEvidence);
}

/**
 * The field that a page has drawn in place of one that was edited: it has the same key, form and value.
 * @param {HTMLInputElement} old @param {HTMLFormElement | null} form @param {Element | null} dialog
 */
function redrawnAs(old, form, dialog) {
  /** @param {HTMLInputElement} field @param {Element | null} holder */
  const keyOf = (field, holder) => JSON.stringify([
    attribute(field, 'name') || field.id, /^(checkbox|radio)$/.test(field.type) && field.value, holder?.getAttribute('id'), holder?.getAttribute('action'),
  ]);
  if (!attribute(old, 'name') && !old.id) return undefined;
  const key = keyOf(old, form);
  const all = /** @type {HTMLInputElement[]} */ ([...(form?.isConnected ? form : dialog ?? document).querySelectorAll(editables)]);
  return all.find((field) => !firstValues.has(field) && keyOf(field, formOf(field)) === key && shownValue(field) === shownValue(old));
}

/** A dialog that opens again, and the next route of an application, are about another record. @param {Element | null} dialog */
function noteFirstValues(dialog) {
  const moved = firstValuesAt !== location.href; // as it also does for the tabs of a dialog that stays open
  firstValuesAt = location.href;
  for (const [field, first] of firstValues) {
    const isOver = first.dialog ? !isShown(first.dialog) : moved;
    if (field.isConnected && !isOver) continue;
    firstValues.delete(field);
    const heir = isOver || shownValue(field) === first.value ? null : redrawnAs(field, first.form, first.dialog);
    if (heir) firstValues.set(heir, { ...first, form: formOf(heir) });
  }
  for (const field of /** @type {HTMLInputElement[]} */ ([...(dialog ?? document).querySelectorAll(editables)].slice(0, 10 * mostFields))) {
    if (!firstValues.has(field) && roleOf(field) !== 'button' && (dialog || isShown(field))) firstValues.set(field, { value: shownValue(field), dialog, form: formOf(field) });
  }
}
addEventListener('focusin', (event) => {
  const [field] = event.composedPath();
  if (field instanceof Element && field.matches(editables) && !firstValues.has(/** @type {HTMLInputElement} */ (field))) noteFirstValues(dialogAround(field));
}, true);

/** @param {HTMLFormElement | null} form @param {Element | null} dialog @param {(text: string) => string} hide */
function editsAround(form, dialog, hide) {
  noteFirstValues(dialog);
  const edits = [];
  for (const [field, first] of firstValues) {
    if (edits.length === mostFields || (form ? formOf(field) !== form : first.dialog !== dialog)) continue;
    const now = shownValue(field);
    if (now === first.value || (field.type === 'radio' && !field.checked)) continue;
    const secret = isSecret(field);
    const [from, to] = [first.value, now].map((value) => (secret ? '' : clip(hide(value), longestEvidence)));
    edits.push({ name: hide(nameOf(field, roleOf(field)) || holderLabel(field)), key: attribute(field, 'name') || field.id, type: field.type ?? 'textarea', from, to, secret, picks: field.matches(rowTicks) });
  }
  return edits;
}

/** @param {Element} control */
function dialogAround(control) {
  for (let above = parentOf(control); above && above !== document.body; above = parentOf(above)) {
    if (above.matches('dialog, [role=dialog], [role=alertdialog], [aria-modal=true]')) return above;
    if (classSays(above, /(^|[-_])(modal|dialog|popconfirm|popover|poptip|message-box|swal2-popup)$/i)) return above;
  }
  return null;
}

/** @param {Element} control */
function opensSomething(control) {
  if ((control.ariaHasPopup ?? 'false') !== 'false' || control.ariaExpanded !== null || control.localName === 'summary') return true;
  return control.matches('[data-toggle]:not([data-toggle=tooltip]), [data-bs-toggle]:not([data-bs-toggle=tooltip]), [data-modal], [popovertarget], [command=show-modal]');
}

/** @param {Element} control */
function hintsOf(control) {
  const own = [...control.attributes].filter(({ name }) => /^(id|name|class|data-.*)$/.test(name))
    .map(({ name, value }) => (name.startsWith('data-') ? `${name}=${value.slice(0, 100)}` : value));
  const icons = [...control.querySelectorAll('i, svg, use, span[class*=icon]')].slice(0, 4).map((icon) => attribute(icon, 'class') || attribute(icon, 'href'));
  return clip(tidy([...own, ...icons].join(' ')), 600);
}

/** @param {Element} control */
function destinationOf(control) {
  const link = nearest(control, 'a[href], area[href]');
  const to = link && URL.parse(attribute(link, 'href'), document.baseURI);
  if (!to || !/^https?:$/.test(to.protocol)) return '';
  return to.href.includes('#') && to.href.split('#')[0] === location.href.split('#')[0] ? '' : to.href;
}

/** @param {Element} control */
function headingAbove(control) {
  let heading;
  for (const candidate of document.querySelectorAll('h1, h2, h3, h4, h5, h6, legend, [role=heading]')) {
    if (candidate.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_PRECEDING) break;
    if (isShown(candidate)) heading = candidate;
  }
  return heading ? clip(textOf(heading), longestName) : '';
}

/** The script-made dropdown that keeps its value in a hidden input. @param {HTMLInputElement} field */
function drawnFor(field) {
  const around = field.parentElement;
  return field.type === 'hidden' && around?.role === 'combobox' && isShown(around) ? around : null;
}

/** Whether a field differs from what the page came with: the owner is shown those first. @param {HTMLInputElement} field */
function isEdited(field) {
  if (field instanceof HTMLSelectElement) return field.selectedIndex > 0 ? !field.selectedOptions[0].defaultSelected : [...field.options].slice(1).some((option) => option.defaultSelected);
  return /^(checkbox|radio)$/.test(field.type) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
}

/** @param {HTMLFormElement} form @param {Element | null} submitter @param {(text: string) => string} hide */
function formEvidence(form, submitter, hide) {
  /** @param {string} name */
  const setting = (name) => submitter?.getAttribute(`form${name}`) ?? attribute(form, name);
  /** @param {HTMLInputElement} field */
  const isSeen = (field) => field.matches(fields) && roleOf(field) !== 'button' && (isShown(field) || [...field.labels ?? []].some(isShown));
  /** @param {HTMLInputElement} field */
  const describe = (field) => {
    const secret = isSecret(field);
    const drawn = drawnFor(field);
    if (drawn) return { name: nameOf(drawn, 'combobox'), type: 'select-one', value: hide(clip(textOf(drawn, longestValue, nestedLists), longestValue)), secret };
    const value = /^(checkbox|radio)$/.test(field.type) ? (field.checked ? 'on' : 'off') : secret ? '' : heldBy(field, longestEvidence);
    return { name: nameOf(field, roleOf(field)), key: field.name, type: field.type, value: clip(hide(value), longestEvidence), secret };
  };
  const seen = membersOf(form).filter((field) => field.type !== 'radio' || field.checked).slice(0, 5 * mostFields).filter((field) => isSeen(field) || drawnFor(field));
  return {
    method: (setting('method') || 'GET').toUpperCase(),
    action: URL.parse(setting('action'), document.baseURI)?.href ?? '',
    fields: seen.sort((one, other) => Number(isEdited(other)) - Number(isEdited(one))).slice(0, mostFields).map(describe),
  };
}

/**
 * A digest of everything that a step on this control could send, so that an approval fits those values alone.
 * Without a form, that is every field of the dialog or the page. Tokens that the page renews are no values.
 * @param {Element} control
 */
function valuesDigest(control) {
  const form = formOf(control);
  const members = form ? membersOf(form) : [...(dialogAround(control) ?? document).querySelectorAll(`${fields}, [contenteditable=true]`)];
  let digest = 0x811c9dc5;
  for (const member of /** @type {HTMLInputElement[]} */ (members)) {
    if (isSecret(member) || (member.type === 'hidden' && /csrf|xsrf|token|nonce|sectok|stamp|state/i.test(member.name))) continue;
    const text = `${member.name}=${member.value ?? member.textContent}:${member.checked}&`;
    for (let i = 0; i < text.length; i++) digest = Math.imul(digest ^ text.charCodeAt(i), 0x01000193);
  }
  return String(digest >>> 0);
}
