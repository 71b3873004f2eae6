// @ts-check
// A control's own name, before its row or column is added.

const longestName = 120;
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
  if (hasWords(text)) return text;
  const hint = hintOf(control) || attribute(control.querySelector('[aria-label]:not([role=img]), [title]') ?? control, 'aria-label') || tidy(control.querySelector('[title]')?.getAttribute('title') ?? '');
  if (hint) return hint;
  const checkable = /^(checkbox|radio|switch)$/.test(control.role ?? '');
  const icon = iconName(control, !text && !checkable);
  return icon ? `${icon} (icon)` : text || (checkable ? formItemLabel(control) || textBeside(control, true) || textBeside(control, false) : '');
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
  return labelOf(field) || formItemLabel(face) || (face.parentElement?.localName === 'td' ? beside : '') || tidy(placeholder ?? '') || hintOf(field) || beside
    || (control.matches(codeEditors) ? 'Code editor' : tidy(spelled(attribute(field, 'name') || attribute(field, 'id'))))
    || tidy(face.querySelector(':scope > .default')?.textContent ?? '') || headingAbove(control);
}

/** A label that stands in the same form row, but is tied to no field. @param {Element} face */
function formItemLabel(face) {
  let above = parentOf(face);
  for (let level = 0; above && level < 8 && above.localName !== 'form' && above.querySelectorAll(fields).length <= 1 && above.childElementCount < 5; level++, above = parentOf(above)) {
    const label = above.querySelector('label');
    if (label && !label.control && !label.contains(face)) return textOf(label);
  }
  return '';
}

/** The short text just before a field, or just after a checkbox. @param {Element} element @param {boolean} after */
function textBeside(element, after) {
  /** @type {Element | null} */
  let from = element;
  for (let level = 0; from && level < 3 && from.localName !== 'tr'; level++, from = from.parentElement) {
    if (from.localName === 'td' && columnOf(from)) break;
    for (let node = after ? from.nextSibling : from.previousSibling; node; node = after ? node.nextSibling : node.previousSibling) {
      if (node instanceof Element && (wordless.has(node.localName) || node.matches('[type=hidden]'))) continue;
      if (node instanceof Element && (node.matches(`${fields}, button, a, h1, h2`) || node.querySelector(`${fields}, button`))) return '';
      const text = node instanceof Element ? (isShown(node) ? textOf(node) : '') : tidy(node instanceof Text ? node.data : '');
      if (hasWords(text)) return text.length <= 50 ? text : '';
    }
  }
  return '';
}

const iconPrefix = /^(?:[\w-]*?icons?|fa[srlbd]?|bi|mdi|lucide|ti|ri|pi|ph|bx[sl]?|feather|codicon|la|i)[-_]+(.+)$|^(.+?)[-_]*icon$/i;
const iconNoise = /^(ios|md|mdi|outlined?|filled|fill|line|solid|regular|light|brands|round(ed)?|sharp|o|fw|spin|only|wrap(per)?|inner|container|button|btn|svg|icons?|ui|ant|el|ivu|mui|root|input|prefix|suffix|id|small|medium|large|tiny|mini|default|primary|[2-9]?x[sl]?|sm|lg|\d+(px)?)$/i;

/** @param {string} name */
function iconWords(name) {
  const words = spelled(name).toLowerCase().split(' ');
  return words.length === 1 && words[0] === 'x' ? 'close' : words.filter((word) => !iconNoise.test(word)).join(' ');
}

/**
 * Names an icon by its title, sprite, class or file. With `anyClass` the control's own id and classes may serve too.
 * @param {Element} control @param {boolean} anyClass
 */
function iconName(control, anyClass) {
  const parts = [...[...(shadowOf(control) ?? control).querySelectorAll('*')].slice(0, 8), control];
  /** @param {string} name */
  const unprefixed = (name) => iconPrefix.exec(name)?.slice(1).find(Boolean) ?? '';
  /** @type {((part: Element) => string[])[]} */
  const sources = [
    (part) => [part.localName === 'title' ? tidy(part.textContent ?? '') : attribute(part, 'aria-label')],
    (part) => [attribute(part, 'data-icon'), attribute(part, 'icon'), part.localName.endsWith('icon') ? attribute(part, 'name') : ''].map(iconWords),
    (part) => (part.localName === 'use' ? [attribute(part, 'href') || attribute(part, 'xlink:href')] : []).map((link) => iconWords(link.replace(/.*#/, ''))),
    (part) => [...part.classList, attribute(part, 'data-testid')].filter((name) => !/^(octicon|anticon|glyphicon|codicon)$/.test(name)).map((name) => iconWords(unprefixed(name))),
    (part) => (part instanceof HTMLImageElement && !part.src.startsWith('data:') ? [iconWords(part.src.replace(/[?#].*/, '').replace(/.*\/|\.\w+$/g, ''))] : []),
    (part) => (part.localName === 'svg' ? [iconWords(attribute(part, 'id'))] : []),
  ];
  if (anyClass) {
    sources.push((part) => ['data-action', 'data-testid', 'name', 'id'].map((name) => attribute(part, name)).filter((name) => !/\d{3}|:/.test(name)).map(iconWords));
    sources.push((part) => [...part.classList].filter((name) => !/[:\d[]|^(css|sc|is|has|text|bg|flex|items|justify|cursor|rounded)(-|$)/.test(name)).reverse().map(iconWords));
  }
  for (const source of sources) {
    const name = parts.flatMap(source).find(hasWords);
    if (name) return clip(name, 40);
  }
  return '';
}
