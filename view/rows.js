// @ts-check
// The row and column that make a control's name stand alone, and that say when a reused row means something new.

const cells = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
const rows = 'tr, [role=row]';
const tables = 'table, [role=grid], [role=table], [role=treegrid]';
const headerCells = 'th, [role=columnheader]';
const longestContext = 40;

/** Column names by table, for one call. @type {Map<Element, string[]>} */
const columnCache = new Map();

/** First cells by row, likewise. @type {Map<Element, string>} */
const rowCache = new Map();

function forgetTables() {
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
      const text = cell.querySelector(fields) && names[column] ? '' : clip(textOf(cell, longestContext, nestedLists), longestContext);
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

/** The row's first cell with words, past checkboxes, icons and a link that every row has. @param {Element} row */
function firstCellOf(row) {
  for (let cell = row.firstElementChild; cell; cell = cell.nextElementSibling) {
    const text = textOf(cell, longestContext);
    const isTool = cell.firstElementChild && cell.querySelector('button, [type=checkbox]') && cell.querySelector('a, button') && [row.previousElementSibling, row.nextElementSibling]
      .some((other) => other?.children[/** @type {HTMLTableCellElement} */ (cell).cellIndex]?.textContent === cell?.textContent);
    if (hasWords(text) && !isTool) return clip(text, longestContext);
  }
  return '';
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

/** The first words of an item that belong to no button. @param {Element} item @param {Element} control */
function firstTextOf(item, control) {
  const texts = document.createTreeWalker(item, NodeFilter.SHOW_TEXT);
  for (let node, seen = 0; (node = texts.nextNode()) && seen < 30; seen++) {
    const text = tidy(node.nodeValue ?? '');
    const parent = node.parentElement;
    if (hasWords(text) && parent && !control.contains(node) && !parent.closest('button, [role=button], select, textarea, script, style')
      && parent.closest('ul, ol') === item.closest('ul, ol') && isShown(parent)) return clip(text, longestContext);
  }
  return '';
}

/**
 * Where a control stands. `row` identifies its row, and `words` are to be added to its name.
 * @param {Element} control @param {string} name @returns {{row: string, words: string[]}}
 */
function placeOf(control, name) {
  const cell = nearest(control, cells);
  const tableRow = cell?.closest(rows);
  if (cell && tableRow && tableRow.childElementCount > 1 && ((cell.childElementCount === 1 && control.parentNode === cell) || !cell.querySelector('table, h1, h2, p + p'))) {
    const isHeader = tableRow.closest('thead') !== null || !tableRow.querySelector('td, [role=cell], [role=gridcell]');
    const row = isHeader ? '' : rowCache.get(tableRow) ?? firstCellOf(tableRow);
    rowCache.set(tableRow, row);
    /** @param {string} word */
    const adds = (word) => word && word.replace(/\s*[:：*]+$/, '') !== clip(name, longestContext) && !(name.length > 20 && word.includes(name.slice(0, 20)));
    return { row, words: [columnOf(cell), row].filter((word) => adds(word) && !(isHeader && name.includes(word))) };
  }
  // A script-made field keeps its value in a hidden input.
  const label = control.querySelector(':scope > input[type=hidden]') ? formItemLabel(control) : '';
  if (label) return { row: '', words: label === name ? [] : [label] };
  const item = listItemOf(control);
  if (!item) return { row: '', words: [] };
  const row = firstTextOf(item, control);
  const own = tidy(control.textContent ?? '');
  /** @param {Element | null} other */
  const repeats = (other) => other && isAlike(other, item) && [...other.querySelectorAll(control.localName)].slice(0, 20)
    .some((twin) => tidy(twin.textContent ?? '') === own && twin.ariaLabel === control.ariaLabel && isAlike(twin, control) && isShown(twin));
  const isRepeated = row && row !== name && !(control.matches(fields) && labelOf(control)) && (repeats(item.previousElementSibling) || repeats(item.nextElementSibling));
  return isRepeated ? { row, words: [row] } : { row: '', words: [] };
}
