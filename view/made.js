// @ts-check
// Tells what a script has made a control of, where nothing says so.

/** A listener on one of these is for what it holds. */
const containerRoles = /^(toolbar|tablist|tabpanel|menu|menubar|tree|grid|dialog|alertdialog|region|navigation|main)$/;

/** The part of a tree's item that opens it, where a click on the item only selects it. @param {Element} element */
const isTwisty = (element) => element.parentElement?.role === 'treeitem' && element.parentElement.ariaExpanded !== null && classSays(element, /switcher|twist|toggle|expand/)
  && !classSays(element, /noop|leaf/);

/** The edge by which a grid's column is made wider, of which every cell may have one. @param {Element} element @param {DOMRect} box */
const isColumnEdge = (element, box) => box.width < 12 && !element.firstChild && !element.role && classSays(element, /resiz/i);

/** The one field in the small box round an element. @param {Element} element */
function fieldBeside(element) {
  for (let above = parentOf(element), level = 0; above && level < 4 && boxOf(above).height < 90; above = parentOf(above), level++) {
    const found = above.querySelectorAll(fields);
    if (found.length) return found.length === 1 ? found[0] : null;
  }
  return null;
}

/** Whether the element is a dropdown's shown choice, placeholder or arrow, which its field's line covers. @param {Element} element */
function trimsField(element) {
  const field = fieldBeside(element);
  return !!field && !element.contains(field) && holds(faceOf(field), element) && !classSays(element, /clear|close|remove/);
}

/** The items of a list that listens for them all, as one that can be sorted does. @param {Element} list @param {boolean} pointer whether it shows the pointing hand */
function madeItemsOf(list, pointer) {
  const items = [...list.children];
  const [first] = items;
  if (items.length < 2 || !items.every((item) => item.localName === first.localName && hasWords(item.textContent ?? ''))) return [];
  if (first.localName === 'li' || first.role === 'listitem') return items;
  const areAlike = first.classList.length > 0 && items.every((item) => isAlike(item, first));
  const isSorted = /sort|drag|list/i.test(`${list.id} ${attribute(list, 'class')}`);
  const areBare = items.length > 2 && items.every((item) => !item.classList.length) && boxOf(first).y < boxOf(items[1]).y;
  return !first.matches('tr, td, tbody') && !pointer && (areAlike || isSorted || areBare) && boxOf(first).height === boxOf(items[1]).height ? items : [];
}

/** Whether an element is one of a list's items of which only one at a time is in the tab order, or has a role. @param {Element} element */
function takesTurnsAtFocus(element) {
  if (!element.hasAttribute('tabindex') || element.hasAttribute('role') || element.matches('td, th, tr, pre, table, h1, h2, h3, h4, article, section')) return false;
  if (element.closest('li, [role=listitem]') || isAlike(element.previousElementSibling, element) || isAlike(element.nextElementSibling, element)) return textOf(element).length < longestName;
  const [twin] = element.classList;
  return !!twin && !!document.querySelector(`.${CSS.escape(twin)}:is([role=button], [role=option], [role=treeitem], [role=link])`);
}

const toolClass = /(^|[-_])(close|remove|delete|trash|edit|pencil|download|more|star)([-_]|$)|[a-z](Close|Remove|Delete|Edit)(Icon|Button|Btn)?$/;

/** Whether an element is an icon with a job of its own, inside a row or tab that takes clicks too. @param {Element} element @param {DOMRect} box */
function isRowTool(element, box) {
  if (box.width > 48 || box.height > 48 || box.width < 6 || box.height < 6 || !element.parentElement || (element instanceof SVGElement && element.localName !== 'svg')) return false;
  const listens = hasHandler(element);
  if (!listens && !classSays(element, toolClass) && !(element.hasAttribute('title') && classSays(element, /icon|^fa|^bi/i))) return false;
  if (hasWords(textOf(element, 2, 'svg')) || nearest(parentOf(element), `button, label, summary, [role^=menuitem], [role=combobox]${listens ? '' : ', [role=button]'}`)) return false;
  const row = nearest(parentOf(element), 'a[href], li, [role=tab], [role=treeitem], [role=option], tr') ?? listItemOf(element) ?? element.parentElement;
  // An icon that leads its row's words is their picture.
  return hasWords(textOf(row, 2)) && (listens || (row.localName !== 'a' && box.left > boxOf(row).x + boxOf(row).width / 2));
}

/** Whether an element is the plus or minus beside a number. @param {Element} element @param {DOMRect} box */
function isStepper(element, box) {
  if (box.width > 64 || box.height > 64 || element.childElementCount > 1) return false;
  const sign = element.firstElementChild ? '' : element.textContent?.trim() ?? '';
  if (!/^[-+−–＋－]$/.test(sign) && !(hasHandler(element) && classSays(element, /(^|[-_])(plus|minus|(in|de)c(rease|rement)?|up|down)$/))) return false;
  const field = fieldBeside(element);
  // A dash between two words is no button.
  return hasHandler(element) || (field instanceof HTMLInputElement && /^-?[\d.,]+$/.test(field.value) && /[+＋]/.test(field.parentElement?.parentElement?.textContent ?? ''));
}

/** What a button with no words does to the number beside it, such as "increase Guests". @param {Element} control @param {string} name */
function stepOf(control, name) {
  const icon = name.endsWith('(icon)') ? `${name} ${spelled(attribute(control, 'class'))} ${attribute(control, 'data-testid')}` : '';
  const isUp = /^[+＋]$/.test(name) || /\b(plus|up|inc(rease|rement)?)\b/i.test(icon);
  if (!isUp && !/^[-−–－]$/.test(name) && !/\b(minus|down|dec(rease|rement)?)\b/i.test(icon)) return '';
  const field = fieldBeside(control);
  const isNumber = field instanceof HTMLInputElement && field.role !== 'combobox' && !field.readOnly && (roleOf(field) === 'spinbutton' || /^-?[\d.,]+$/.test(field.value));
  return isNumber ? `${isUp ? 'increase' : 'decrease'} ${nameOf(field, 'spinbutton')}`.trim() : '';
}
