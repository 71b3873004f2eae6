// @ts-check
// Which records a step is about. A card that names the wrong one is worse than one that names none, so doubt gives none.

/**
 * `via` is the name of the control that took a selection, which may say that it has no use for one.
 * @typedef {{items: string[], via?: string}} Subject
 */

const mostItems = 20;
const longestItem = 300;
/** A frame that starts to load later than this after a step was not opened by it, in milliseconds. */
const longestOpening = 10_000;
const rowTicks = ':is(tr, [role=row]) > :first-child:not([scope=col]) [type=checkbox]';
const selectedMarks = `${rowTicks}:checked, :is(${rows}, [role=treeitem], [role=option])[aria-selected=true], :is(${rows}, [role=treeitem], [role=listbox] li).selected`;
const recordLists = `${tables}, [role=tree], [role=listbox]`;
const sidebars = 'nav, aside, [role=navigation], [role=complementary]';
const panes = `main, iframe, table, ${sidebars}, [role=main], [role=tabpanel]`;
const typedFields = 'textarea, input:not([type]), input:is([type=text], [type=email], [type=password], [type=url])';
const popupMenus = '[role=menu], [class*=context-menu i], [class*=contextmenu i], [id*=context-menu i], [id*=contextmenu i], .dropdown-menu';

/**
 * The latest step outside a dialog or menu. The "Yes" of the dialog that it opened is about the same.
 * `frames` has the first document that each frame has shown since.
 * @type {{subject: Subject, control: Element, at: number, frames: Map<Element, number>} | undefined}
 */
let latestStep;
/** What each dialog that has been used since was opened for. @type {Map<Element, Subject>} */
const dialogSubjects = new Map();
/** @type {Element | null} */
let touchedList = null;
/** What the latest right-click was on, until a step outside its menu. @type {Element | null} */
let rightClicked = null;

/** @param {Subject} subject @param {Element} control */
function noteSubject(subject, control) {
  latestStep = { subject, control, at: Date.now(), frames: new Map() };
  rightClicked = null;
  dialogSubjects.clear();
  return subject;
}

// Not all input is a step with a control: the owner's is not, nor is a key for the whole page.
for (const type of ['pointerdown', 'keydown', 'contextmenu']) {
  addEventListener(type, (event) => {
    const [target] = event.composedPath();
    if (!(target instanceof Element)) return;
    touchedList = nearest(target, recordLists) ?? touchedList;
    if (type === 'contextmenu') rightClicked = target;
    else if (type === 'keydown' && target === document.body) noteSubject(selectionFor(target), target);
    else if (type === 'pointerdown' && latestStep && !holds(latestStep.control.parentElement ?? latestStep.control, target) && !dialogAround(target) && !menuAround(target)) {
      noteSubject({ items: [] }, target);
    }
  }, true);
}

/** @param {Element} control @param {Element | null} dialog @returns {Subject} */
function subjectOf(control, dialog) {
  const menu = menuAround(control);
  const record = recordOf(menu ?? control, dialog);
  if (dialog) {
    const opened = dialogSubjects.get(dialog) ?? latestStep?.subject ?? { items: [] };
    const subject = record ? noteSubject(naming([record]), control) : opened;
    dialogSubjects.set(dialog, opened);
    return subject;
  }
  if (menu && !record) {
    const subject = menuSubject(menu);
    if (latestStep) Object.assign(latestStep, { subject, control, at: Date.now() });
    return subject;
  }
  const subject = record ? naming([record]) : selectionFor(control);
  const opened = frameSubject();
  return noteSubject(subject.items.length ? subject : opened ?? subject, control);
}

/** @param {Element[]} records @returns {Subject} */
function naming(records) {
  const all = records.slice(0, mostItems).map(itemText).filter(Boolean);
  return { items: records.length > mostItems ? [...all, `and ${records.length - mostItems} more`] : all };
}

/** A row's words without those of its tools. @param {Element} row */
function itemText(row) {
  const tools = 'button, [role=button], [class*=actions]:not([class*=has-]), .buttons, [class*=screen-reader], [class*=sr-only], [class*=visually-hidden], label:has([type=checkbox])';
  return clip(textOf(row, longestItem, `${tools}, ${popupMenus}, [role=group]:is(ul, ol)`), longestItem);
}

/** The menu that has opened over the page and holds a control. @param {Element} control */
function menuAround(control) {
  let menu = null;
  for (let above = nearest(parentOf(control), popupMenus); above; above = nearest(parentOf(above), popupMenus)) {
    // Rows and pages are given such classes too, for the menu that they have.
    if (above.role === 'menu' ? liesOverPage(above, 4) : !above.matches(rows) && !above.querySelector(panes) && liesOverPage(above, 1)) menu = above;
  }
  return menu;
}

/** @param {Element | null} element @param {number} levels @returns {boolean} */
function liesOverPage(element, levels) {
  return !!element && levels > 0 && (/absolute|fixed/.test(getComputedStyle(element).position) || liesOverPage(parentOf(element), levels - 1));
}

/** A context menu is for what was clicked, or for the selection that this is part of. @param {Element} menu @returns {Subject} */
function menuSubject(menu) {
  const opener = rightClicked ?? (/context/i.test(`${attribute(menu, 'id')} ${attribute(menu, 'class')}`) ? latestStep?.control : null);
  const entry = opener?.isConnected && !holds(menu, opener) ? nearest(opener, rightClicked ? `${rows}, li, [role=treeitem], [role=option]` : rows) : null;
  if (!entry || entry.closest('thead')) return latestStep?.subject ?? { items: [] };
  const selected = selectedRecords().filter((record) => listOf(record) === listOf(entry));
  return naming(selected.includes(entry) ? selected : [entry]);
}

/** The row, item or card that a control is a tool of. @param {Element} control @param {Element | null} dialog */
function recordOf(control, dialog) {
  const row = nearest(control, rows) ?? listItemOf(control);
  if (!row || (dialog && (row === dialog || !holds(dialog, row))) || nearest(row, 'nav, [role=toolbar], [role=tablist], [role=menubar], thead') || isInBar(row)) return null;
  // A form may be laid out as a table. A row that holds the form is the record that it edits.
  const form = formOf(control);
  if (control.matches(fields) && !(roleOf(control) === 'button' && form && row.contains(form))) return null;
  if (dialog && !row.matches(rows) && !row.matches('li, [role=listitem]')) return null;
  if (!row.matches(`${rows}, li, article, [role=listitem], [role=option]`)) {
    const hasLike = [row.previousElementSibling, row.nextElementSibling].some((other) => other && isAlike(other, row) && isShown(other));
    if (!hasLike || row.matches(panes) || row.querySelector(panes)) return null;
  }
  const text = itemText(row);
  return text && text !== textOf(control, longestItem) && !(dialog && control.matches('[role=option], [role=treeitem], [role^=menuitem]')) ? row : null;
}

/** Whether a row only lays out a bar of the page. @param {Element} row */
function isInBar(row) {
  for (let above = parentOf(row), level = 0; above && above !== document.body && level < 3; above = parentOf(above), level++) {
    if (/(footer|(tool|status|nav|menu)-?bar)$/i.test(attribute(above, 'id')) || classSays(above, /^(?!has-|with-).*(footer|(tool|status|nav|menu)-?bar)$/i)) return !above.querySelector('th');
  }
  return false;
}

/** @param {Element} record */
const listOf = (record) => record.closest(recordLists);

function selectedRecords() {
  const records = [...document.querySelectorAll(selectedMarks)].map((mark) => (mark.localName === 'input' ? mark.closest(rows) : mark));
  return [...new Set(records)].flatMap((record) => (record && !record.closest('thead, tfoot') && isShown(record) ? [record] : []));
}

/** The selection that a control would take: that of the nearest list, or of the one last used among those as near. @param {Element} control @returns {Subject} */
function selectionFor(control) {
  const selected = selectedRecords();
  if (!selected.length) return { items: [] };
  const records = selected.filter(takenBy(control));
  for (let above = /** @type {Element | null} */ (control); above && records.length; above = parentOf(above)) {
    const around = above;
    const near = records.filter((record) => around.contains(record));
    // It has its own list, with nothing ticked, or its own fields: more than a toolbar's filter.
    if (!near.length && (around.querySelector(`tbody ${rowTicks}`) || [...around.querySelectorAll(typedFields)].filter(isShown).length > 1)) break;
    if (!near.length) continue;
    const inTables = near.filter((record) => record.matches(rows));
    const lists = Map.groupBy(inTables.length ? inTables : near, listOf);
    const taken = lists.size === 1 ? [...lists.values()][0] : lists.get(touchedList) ?? [];
    return { ...naming(taken), via: control === document.body ? '' : nameOf(control, roleOf(control) || 'button') };
  }
  return { items: [] };
}

/** Tells the selected records that a control could act on. @param {Element} control */
function takenBy(control) {
  const form = formOf(control);
  const isFilledIn = !!form?.querySelector(typedFields);
  const row = nearest(control, rows);
  const inBar = !!row && isInBar(row) && !nearest(row, '[role=toolbar], [class*=toolbar i], [id*=toolbar i]');
  const sidebar = nearest(control, sidebars);
  const isTool = !form && !!(sidebar ?? nearest(control, '[role=toolbar], [class*=toolbar i]'));
  return /** @param {Element} record */ (record) => {
    // A tree or a list box also shows where one is, or what a field holds.
    if (!record.matches(rows)) return isTool && record.closest(sidebars) === sidebar && !record.closest('form');
    const tick = /** @type {HTMLInputElement | null} */ (record.querySelector(rowTicks));
    if (form && tick?.form === form && control.matches(submitButtons)) return true;
    if (inBar || (isFilledIn && !form?.contains(record))) return false;
    return !tick?.defaultChecked || listOf(record) === touchedList; // else it is a setting
  };
}

/** What the page around this frame opened it for. A page of another origin cannot be asked. @returns {Subject | undefined} */
function frameSubject() {
  return frameElement ? /** @type {{subjectForFrame?: typeof subjectForFrame}} */ (/** @type {unknown} */ (parent)).subjectForFrame?.(frameElement, performance.timeOrigin) : undefined;
}

/** Only the first document that a frame loads after a step is about the same. @param {Element} frame @param {number} loaded @returns {Subject | undefined} */
function subjectForFrame(frame, loaded) {
  if (!latestStep || loaded < latestStep.at || loaded > latestStep.at + longestOpening || (latestStep.frames.get(frame) ?? loaded) !== loaded) return undefined;
  latestStep.frames.set(frame, loaded);
  const hide = echoHider();
  return { items: latestStep.subject.items.map((item) => hide(item)), via: hide(latestStep.subject.via ?? '') };
}
