// @ts-check
// A control's own name, before its row or column is added.

const longestName = 120;
/** An id that a library has counted out, and that says nothing. */
const madeUpID = /^(:r\w+:|(el-id|mui|input|rc_select|mat-input)[-_\d]+|f_[\da-f-]{36})$/;
const nestedLists = '[role=group], [role=menu], [role=listbox], [role=tooltip]';

/** @param {string} text */
const hasWords = (text) => /[\p{L}\p{N}]/u.test(text);

/** The name that the page's author gave on purpose. @param {Element} element @returns {string} */
function labelOf(element) {
  if (!element.matches(`${fields}, [aria-label], [aria-labelledby]`)) return '';
  const root = /** @type {Document} */ (element.getRootNode());
  const labelledBy = attribute(element, 'aria-labelledby').split(/\s+/).flatMap((id) => (id && root.getElementById?.(id)) || []);
  const labels = element.matches(fields) ? [...(/** @type {HTMLInputElement} */ (element).labels ?? [])] : [];
  /** @param {Element[]} parts */
  const join = (parts) => parts.map((part) => part.ariaLabel ?? textOf(part, longestName, nestedLists)).join(' ').trim();
  return join(labelledBy) || tidy(attribute(element, 'aria-label')) || join(labels);
}

/** @param {Element} control @param {string} role @returns {string} */
function nameOf(control, role) {
  const field = standsFor(control) ?? control;
  const name = labelOf(field) || (fieldRoles.has(role) || (field.localName === 'input' && role !== 'button') ? fieldName(control, role) : contentName(control));
  return clip(name.replace(/\s*[:：*]+$|^\*\s*(?=\S)/g, '') || name, longestName);
}

/** @param {Element} control */
function contentName(control) {
  if (control instanceof HTMLInputElement) return tidy(control.value || control.alt || control.title) || (control.type === 'reset' ? 'Reset' : 'Submit');
  const text = textOf(control, longestName, nestedLists);
  if (hasWords(text)) return control.firstElementChild ? saidOnce(control, text) : text;
  const hint = hintOf(control) || attribute(control.querySelector('[aria-label]:not([role=img]), [title]') ?? control, 'aria-label') || tidy(control.querySelector('[title]')?.getAttribute('title') ?? '');
  if (hint) return hint;
  const checkable = /^(checkbox|radio|switch)$/.test(control.role ?? '');
  const icon = iconName(control, !text && !checkable);
  return icon ? `${icon} (icon)` : text || (checkable ? formItemLabel(control) || textBeside(control, true) || textBeside(control, false) : '');
}

/** Pages say a thing twice, for the eye and for a screen reader. @param {Element} control @param {string} text */
function saidOnce(control, text) {
  const words = text.split(' ');
  if (new Set(words).size === words.length) return text;
  const bare = textOf(control, longestName, `${nestedLists}, [aria-hidden=true], img`);
  return words.every((word) => bare.split(' ').includes(word)) ? bare : text;
}

/** @param {Element} element */
function hintOf(element) {
  const hints = ['title', 'data-tooltip-content', 'data-tooltip', 'data-bs-original-title', 'data-original-title', 'data-title', 'data-tip'];
  return tidy(hints.map((name) => attribute(element, name)).find(Boolean) ?? '');
}

/** @param {Element} control @param {string} role */
function fieldName(control, role) {
  const field = fieldOf(control);
  const face = faceOf(control);
  const placeholder = ['placeholder', 'aria-placeholder', 'data-placeholder'].map((name) => attribute(field, name)).find(Boolean)
    ?? (face === control ? '' : face.querySelector('[class*=placeholder i]')?.textContent);
  const beside = textBeside(face, role === 'checkbox' || role === 'radio');
  // A dropdown may hold a hidden select for the form, and label another field.
  const labelled = field !== control && field.hasAttribute('hidden') ? control.querySelector('input[role=combobox]') ?? field : field;
  // A code editor may end its field's label with where the cursor is.
  return labelOf(labelled).replace(/,? ?Cursor at row \d+$/, '') || formItemLabel(face) || (face.parentElement?.localName === 'td' ? beside : '') || tidy(placeholder ?? '') || hintOf(field) || beside
    || (control.matches(codeEditors) ? 'Code editor' : tidy(spelled(attribute(field, 'name') || attribute(field, 'id').replace(madeUpID, ''))))
    || tidy(face.querySelector(':scope > .default')?.textContent ?? '') || textOnLine(face) || headingAbove(control);
}

/** For a field with no name at all: the field before it on its line, as an amount before its unit, or else the words after it. @param {Element} face */
function textOnLine(face) {
  const box = boxOf(face);
  for (let above = face.parentElement, level = 0; above && level < 3; above = above.parentElement, level++) {
    const before = [...above.querySelectorAll(fields)].slice(0, 10).findLast((field) => boxOf(field).x < box.x && sharesLine(boxOf(field), box));
    if (before && labelOf(before)) return `after ${labelOf(before)}`;
  }
  return textBeside(face, true, true);
}

/** @param {Box} one @param {Box} other */
const sharesLine = (one, other) => one.y < other.y + other.height - 2 && other.y < one.y + one.height - 2;

/** Whether a part of a form is a row of its own above a field, such as a label with its value, and so not the field's label. @param {Element} part @param {Element} face */
function isRowAbove(part, face) {
  if (sharesLine(boxOf(part), boxOf(face))) return false;
  const label = part instanceof HTMLLabelElement ? part : part.querySelector('label');
  if (label?.control) return !face.contains(label.control);
  if (part.querySelector('[contenteditable], [role=combobox], [role=switch], [role=checkbox], output')) return true;
  if (label === part) return false;
  const notes = 'a, small, sup, abbr, [class*=hint], [class*=help], [class*=option], [class*=requir], [class*=desc], [class*=count]';
  const pieces = [...part.childNodes].filter((node) => hasWords(node.textContent ?? '') && !(node instanceof Comment) && !(node instanceof Element && (node.matches(notes) || !isShown(node))));
  return pieces.length > 1 && !pieces.some((node) => /^\s*\(/.test(node.textContent ?? '')) && (!!label || pieces.every((node) => node instanceof Element) || /:\s*\S/.test(textOf(part)));
}

/** A label that stands in the same form row, but is tied to no field. @param {Element} face */
function formItemLabel(face) {
  let above = parentOf(face);
  for (let level = 0; above && level < 8 && above.localName !== 'form' && above.querySelectorAll(fields).length <= 1 && above.childElementCount < 5; level++, above = parentOf(above)) {
    const label = above.querySelector('label');
    if (!label || label.control || label.contains(face)) continue;
    const branch = [...above.children].find((child) => child.contains(label));
    return branch && !branch.contains(face) && isRowAbove(branch, face) ? '' : textOf(label);
  }
  return '';
}

/**
 * The short text just before a field, or just after a checkbox.
 * @param {Element} element @param {boolean} after @param {boolean} [onLine] only what is on the same line
 */
function textBeside(element, after, onLine = false) {
  /** @type {Element | null} */
  let from = element;
  for (let level = 0; from && level < 3 && from.localName !== 'tr'; level++, from = from.parentElement) {
    if (from.localName === 'td' && columnOf(from)) break;
    for (let node = after ? from.nextSibling : from.previousSibling; node; node = after ? node.nextSibling : node.previousSibling) {
      if (node instanceof Element && (wordless.has(node.localName) || node.matches('[type=hidden]'))) continue;
      if (node instanceof Element && isEditorRoot(element) && (node.role === 'toolbar' || /toolbar|gutter|line-?numbers/i.test(`${node.localName} ${attribute(node, 'class')}`))) continue;
      if (node instanceof Element && (node.matches(`${fields}, button, a, h1, h2`) || node.querySelector(`${fields}, button`))) return '';
      const text = node instanceof Element ? (isShown(node) ? textOf(node) : '') : tidy(node instanceof Text ? node.data : '');
      if (!hasWords(text)) continue;
      if (onLine && tellsTime(node, text)) return '';
      const isElsewhere = node instanceof Element ? (onLine ? !sharesLine(boxOf(node), boxOf(element)) : isRowAbove(node, element)) : onLine && level > 0;
      return text.length <= 50 && !isElsewhere ? text : '';
    }
  }
  return '';
}

/** A row's age or date is no name for the field that renames the row: it reads otherwise tomorrow. @param {Node} node @param {string} text */
function tellsTime(node, text) {
  const isMarked = node instanceof Element && (node.matches('time') || !!node.querySelector('time') || /modified|updated|timestamp/i.test(attribute(node, 'class')));
  return isMarked || /\bago$|^(just )?now$|^yesterday$|\d:\d\d|\d[-./]\d+[-./]\d/i.test(text);
}

/** The label of the box round an editor that has none of its own. @param {Element} editor */
function holderLabel(editor) {
  for (let above = parentOf(editor), level = 0; above && level < 8 && above.querySelectorAll(`${fields}, [contenteditable=true]`).length <= 1; above = parentOf(above), level++) {
    if (above.ariaLabel) return clip(tidy(above.ariaLabel), longestContext);
  }
  return '';
}
