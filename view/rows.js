// @ts-check
// The row and column that make a control's name stand alone, and that say when a reused row means something new.

const cells = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
const rows = 'tr, [role=row]';
const tables = 'table, [role=grid], [role=table], [role=treegrid]';
const headerCells = 'th, [role=columnheader]';
const tickBoxes = '[type=checkbox], [type=radio], [role=checkbox]';
const longestContext = 40;

/** Column names by table, for one call. @type {Map<Element, string[]>} */
const columnCache = new Map();

/** First cells by row, likewise. @type {Map<Element, string>} */
const rowCache = new Map();

/** A grid's rows by index, likewise. @type {Map<Element, Map<number, Element[]>>} */
const groupCache = new Map();

function forgetTables() {
  groupCache.clear();
  columnCache.clear();
  rowCache.clear();
}

/** @param {Element} cell */
const spanOf = (cell) => Math.min(Number(cell.getAttribute('colspan') ?? cell.ariaColSpan) || 1, 100);

/** @param {Element} table */
const widthOf = (table) => [...table.querySelector(rows)?.children ?? []].reduce((sum, cell) => sum + spanOf(cell), 0);

/** @param {Element} table @returns {Element[]} */
function headerRowsOf(table) {
  if (table instanceof HTMLTableElement && table.tHead) return [...table.tHead.rows];
  const first = table.querySelector(rows);
  const headers = first ? [...first.children].filter((cell) => cell.matches(headerCells)).length : 0;
  return first && headers > first.children.length / 2 && !first.querySelector('[scope=row]') ? [first] : [];
}

/** @param {Element} table */
function columnsOf(table) {
  let names = columnCache.get(table);
  if (names) return names;
  let headerRows = headerRowsOf(table);
  // Libraries keep a fixed header in a table of its own, just before the body's.
  for (let above = table.parentElement, level = 0; !headerRows.length && above && level < 5; above = above.parentElement, level++) {
    const other = above.querySelector('table');
    if (other && other !== table && !other.contains(table) && !other.querySelector('tbody td') && widthOf(other) >= widthOf(table) && widthOf(other) <= widthOf(table) + 1) headerRows = headerRowsOf(other);
  }
  names = [];
  /** How many header rows each column is taken for. @type {number[]} */
  const taken = [];
  for (const [level, row] of headerRows.entries()) {
    let column = 0;
    for (const cell of row.children) {
      while (taken[column] > level) column++;
      const text = cell.querySelector(fields) && (names[column] || (!column && cell.querySelector(tickBoxes))) ? '' : clip(textOf(cell, longestContext, nestedLists), longestContext);
      for (const end = column + spanOf(cell); column < end; column++) {
        if (text) names[column] = text;
        taken[column] = level + (Number(cell.getAttribute('rowspan')) || 1);
      }
    }
  }
  columnCache.set(table, names);
  return names;
}

/** @param {Element} cell */
function columnOf(cell) {
  const table = cell.closest(tables);
  let index = 0;
  for (let before = cell.previousElementSibling; before; before = before.previousElementSibling) index += spanOf(before);
  return (table && columnsOf(table)[index]) ?? '';
}

/** The row's first cell with words of its own, past checkboxes, icons and what every row says. @param {Element} row */
function firstCellOf(row) {
  let shared = '';
  for (let cell = row.firstElementChild, index = 0; cell; cell = cell.nextElementSibling, index++) {
    const text = (cell.childElementCount > 1 && textOf(cell, longestContext, '[class*=actions]')) || textOf(cell, longestContext);
    if (!hasWords(text)) continue;
    /** @param {Element | null | undefined} other */
    const saysSo = (other) => other?.children[index]?.textContent === cell?.textContent;
    const [before, after] = [row.previousElementSibling, row.nextElementSibling].map((other) => (other && !isHeaderRow(other) ? other : null));
    if (cell.firstElementChild && cell.querySelector(tickBoxes) && (saysSo(before) || saysSo(after) || /^select\b/i.test(text) || boxOf(cell).width < 50)) continue;
    const isShared = saysSo(before) || saysSo(after);
    if (isShared && cell.querySelector('button')) continue;
    // The same rows are asked for each, so that all are named by one column.
    if (!isShared || !sampleOf(row).every(saysSo)) return clip(text, longestContext);
    shared ||= clip(text, longestContext);
  }
  return shared;
}

/** A grid draws the pinned columns of a row apart from the others, under the same index. @param {Element} row */
function wholeRowOf(row) {
  const index = Number(row.ariaRowIndex);
  const grid = index && row.parentElement?.role === 'rowgroup' ? row.closest(tables) : null;
  if (!grid) return [row];
  let groups = groupCache.get(grid);
  if (!groups) groupCache.set(grid, groups = Map.groupBy(grid.querySelectorAll('[role=row]'), (part) => Number(part.ariaRowIndex)));
  return groups.get(index)?.filter((part) => part.closest(tables) === grid) ?? [row];
}

/** The first and last few of the rows that a row is among. @param {Element} row */
function sampleOf(row) {
  const all = row.parentElement?.children ?? [];
  return [0, 1, 2, all.length - 2, all.length - 1].map((index) => all[index]).filter((other) => other?.childElementCount === row.childElementCount && !isHeaderRow(other));
}

/** @param {Element} row */
function isHeaderRow(row) {
  const section = row.parentElement?.localName;
  return section === 'thead' || (section === 'tfoot' && !!row.querySelector('th + th')) || !row.querySelector('td, [role=cell], [role=gridcell]');
}

/** @param {Element | null} one @param {Element} other */
const isAlike = (one, other) => one?.localName === other.localName && one.classList[0] === other.classList[0];

/** The item of a list that holds a control: one that says so, or one of several alike. @param {Element} control */
function listItemOf(control) {
  /** @type {Element | null} */
  let item = control;
  for (let level = 0; item && level < 5; level++, item = parentOf(item)) {
    if (item.matches('li, article, [role=listitem], [role=option]')) return item;
    const { previousElementSibling: before, nextElementSibling: after } = item;
    if (level && item.classList.length && (isAlike(before, item) || isAlike(after, item)) && firstTextOf(item, control)) return item;
  }
  return null;
}

/** Whether text is the label of a checkbox that only picks its row. @param {Element} holder */
function isRowPicker(holder) {
  const label = holder.closest('label');
  return !!label?.control?.matches(tickBoxes) && (/^\s*select\b/i.test(label.textContent ?? '') || boxOf(holder).width <= 2);
}

/** The first words of an item that belong to no button. @param {Element} item @param {Element} control */
function firstTextOf(item, control) {
  // A column with several headings is no one thing: the control belongs to the last before it.
  const headings = item.getElementsByTagName(item.querySelector('h2, h3, h4')?.localName ?? 'h1');
  const heading = headings.length > 1 && [...headings].findLast((one) => one.compareDocumentPosition(control) === Node.DOCUMENT_POSITION_FOLLOWING);
  if (heading) return clip(textOf(heading, longestContext), longestContext);
  const texts = textsOf(item, control);
  const first = texts.next().value ?? '';
  if (!first) return leadingButtonOf(item, control);
  // What every item starts with, such as "From", names none.
  const others = [item.previousElementSibling, item.nextElementSibling].filter((other) => isAlike(other, item));
  const isShared = first && others.length > 0 && others.every((other) => other?.textContent?.includes(first) && textsOf(other, control).next().value === first);
  const second = isShared ? texts.next().value ?? '' : '';
  return clip(second && !others.every((other) => other?.textContent?.includes(second)) ? `${first} ${second}` : first, longestContext);
}

/** The words of an item that is one wide button, with tools beside it. @param {Element} item @param {Element} control */
function leadingButtonOf(item, control) {
  const button = item.localName === 'li' ? item.querySelector('button, [role=button]') : null;
  return button && button !== control && button.closest('li') === control.closest('li') && boxOf(button).width > boxOf(item).width / 2 ? clip(textOf(button, longestContext), longestContext) : '';
}

/** The texts at the start of an item that belong to no button. @param {Element} item @param {Element} control */
function* textsOf(item, control) {
  const texts = document.createTreeWalker(item, NodeFilter.SHOW_TEXT);
  for (let node, seen = 0; (node = texts.nextNode()) && seen < 30; seen++) {
    const text = tidy(node.nodeValue ?? '');
    const parent = node.parentElement;
    if (hasWords(text) && parent && !control.contains(node) && !parent.closest('button, [role=button], select, textarea, script, style')
      && !isRowPicker(parent) && parent.closest('ul, ol') === item.closest('ul, ol') && isShown(parent)) yield text;
  }
}

/**
 * Where a control stands. `row` identifies its row, `words` are to be added to its name, and `holder` is the row's element.
 * @param {Element} control @param {string} name @returns {{row: string, words: string[], holder?: Element}}
 */
function placeOf(control, name) {
  const cell = nearest(control, cells);
  const tableRow = cell?.closest(rows);
  if (cell && tableRow && (tableRow.childElementCount > 1 || wholeRowOf(tableRow).length > 1) && ((cell.childElementCount === 1 && control.parentNode === cell) || !cell.querySelector('table, h1, h2, p + p'))) {
    const isHeader = isHeaderRow(tableRow);
    const row = isHeader ? '' : rowCache.get(tableRow) ?? (wholeRowOf(tableRow).map(firstCellOf).find(Boolean) || '');
    rowCache.set(tableRow, row);
    /** @param {string} word */
    const adds = (word) => word && word.replace(/\s*[:：*]+$/, '') !== clip(name, longestContext) && !(name.length > 20 && word.includes(name.slice(0, 20)));
    return { row, holder: tableRow, words: [columnOf(cell), row].filter((word) => adds(word) && !(isHeader && name.includes(word))) };
  }
  // A script-made field keeps its value in a hidden input.
  const label = control.querySelector(':scope > input[type=hidden]') ? formItemLabel(control) : '';
  if (label) return { row: '', words: label === name ? [] : [label] };
  const item = listItemOf(control);
  if (!item) return { row: '', words: [] };
  const row = firstTextOf(item, control);
  /** @param {Element} one */
  const said = (one) => (one.matches('input[type=submit], input[type=button]') ? attribute(one, 'value') : tidy(one.textContent ?? ''));
  const own = said(control);
  /** @param {Element | null} other */
  const repeats = (other) => other && isAlike(other, item) && [...other.querySelectorAll(control.localName)].slice(0, 20)
    .some((twin) => said(twin) === own && twin.ariaLabel === control.ariaLabel && isAlike(twin, control) && isShown(twin));
  const isPicker = control.matches(tickBoxes) && /^select\b/i.test(name) && !name.includes(row);
  const isRepeated = row && row !== name && !(control.matches(fields) && labelOf(control) && !isPicker) && (repeats(item.previousElementSibling) || repeats(item.nextElementSibling));
  if (isRepeated) return { row, words: [row], holder: item };
  // The only item of a list can be reused too, though its tools need no more of a name.
  return { row: item.matches('li, [role=listitem]') && !control.matches(fields) && !item.querySelector(fields) ? row.replace(/^\(?\d+\)?$/, '') : '', words: [] };
}
