// @ts-check
// Tables and ARIA grids as headers and rows of cells.

/**
 * A cell that spans stands in every place that it covers.
 * @typedef {(Element | undefined)[]} Row
 * @typedef {{table: Element, headers: string[], rows: Row[]}} Grid
 */

const MAX_COLUMNS = 200;

/** @param {Element} element */
function isTable(element) {
  return /^(table|grid|treegrid)$/.test(givenRole(element) || element.localName);
}

/** @param {Element} element */
function isRow(element) {
  return element.localName === 'tr' || givenRole(element) === 'row';
}

/** @param {Element} element */
function isCell(element) {
  return /^t[dh]$/.test(element.localName) || /^(cell|gridcell|columnheader|rowheader)$/.test(givenRole(element));
}

/** @param {Element | undefined} cell */
function cellText(cell) {
  return cell ? oneLine(shownText(cell)) : '';
}

/** @param {Element} element @param {string} name @returns {number} The attribute or its ARIA twin, or 0. */
function count(element, name) {
  return Math.max(0, Math.trunc(Number(element.getAttribute(name) ?? element.getAttribute(`aria-${name}`))) || 0);
}

/**
 * Grids with pinned columns draw one row in several places, and recycle rows out of order.
 * @param {Element} table @returns {Element[][]} The cells of each row.
 */
function cellsByRow(table) {
  const rows = outermost(table, isRow);
  const numbered = rows.every((row) => count(row, 'rowindex'));
  /** @type {Map<number, Element[]>} */
  const lines = new Map();
  rows.forEach((row, place) => {
    const inHead = Boolean(row.closest('thead')); // some libraries number the head and the body apart
    const index = numbered ? count(row, 'rowindex') - (inHead ? Number.MAX_SAFE_INTEGER : 0) : place;
    lines.set(index, [...(lines.get(index) ?? []), ...outermost(row, isCell)]);
  });
  return [...lines].sort(([a], [b]) => a - b).map(([, cells]) => cells).filter((cells) => cells.length);
}

/** @param {Element[][]} lines @returns {Row[]} */
function spread(lines) {
  const rows = lines.map(() => /** @type {Row} */ ([]));
  lines.forEach((cells, top) => {
    let left = 0;
    for (const cell of cells) {
      if (count(cell, 'colindex')) left = count(cell, 'colindex') - 1;
      while (rows[top][left]) left++;
      const right = Math.min(left + (count(cell, 'colspan') || 1), MAX_COLUMNS);
      for (const row of rows.slice(top, top + (count(cell, 'rowspan') || 1))) {
        for (let column = left; column < right; column++) row[column] = cell;
      }
      left = right;
    }
  });
  return rows;
}

/** @param {Element} cell */
function headsColumn(cell) {
  if (givenRole(cell) === 'columnheader' || cell.parentElement?.parentElement?.localName === 'thead') return true;
  return cell.localName === 'th' && cell.getAttribute('scope') !== 'row';
}

/** @param {Element[]} cells */
function isHeaderRow(cells) {
  const [first, ...rest] = cells;
  return rest.every(headsColumn) && (headsColumn(first) || (rest.length > 0 && !cellText(first)));
}

/** @param {Element[]} cells */
function isMarkedHeader(cells) {
  return cells.every((cell) => givenRole(cell) === 'columnheader');
}

/** @param {Row[]} rows */
function widthOf(rows) {
  return rows.reduce((most, row) => Math.max(most, row.length), 0);
}

/** @param {Element} table @returns {Grid} */
function readGrid(table) {
  // A grid that draws its header over the body may have it last in the document.
  const lines = cellsByRow(table).sort((a, b) => Number(isMarkedHeader(b)) - Number(isMarkedHeader(a)));
  const rows = spread(lines);
  const firstOfBody = lines.findIndex((cells) => !isHeaderRow(cells));
  const head = rows.splice(0, firstOfBody < 0 ? rows.length : firstOfBody);
  const headers = Array.from({ length: widthOf(head) }, (_, column) =>
    [...new Set(head.map((row) => cellText(row[column])))].filter(Boolean).join(' / '));
  return { table, headers, rows };
}

/** @param {Grid} grid @returns {boolean} Whether it only lays other tables out. */
function isLayout(grid) {
  return !grid.headers.length && grid.table.querySelector('table') !== null && grid.table.localName === 'table';
}

/**
 * Libraries keep a header in view by making it a table of its own, with one more cell above the scroll bar.
 * @param {Grid} head @param {Grid} body
 */
function continues(head, body) {
  const spare = head.headers.length - widthOf(body.rows);
  return !head.rows.length && !body.headers.some(Boolean) && (spare === 0 || spare === 1);
}

/**
 * Libraries pin columns by laying a copy of the table over it, which shows only those.
 * @param {Grid} under @param {Grid} over
 */
function overlays(under, over) {
  const [a, b] = [under, over].map((grid) => grid.table.getBoundingClientRect());
  const overlap = a.left < b.right && b.left < a.right && Math.abs(a.top - b.top) < 2;
  return overlap && under.rows.length === over.rows.length && widthOf(under.rows) === widthOf(over.rows);
}

/** @param {Element} root @returns {Grid[]} */
function gridsIn(root) {
  return (isTable(root) ? [root] : outermost(root, isTable)).flatMap((table) => {
    const grid = readGrid(table);
    const holders = table.querySelector('td table, td [role=grid], td [role=table]') ? new Set(grid.rows.flat()) : [];
    const inner = [...holders].flatMap((cell) => (cell ? gridsIn(cell) : []));
    return isLayout(grid) ? inner : [grid, ...inner];
  });
}

/** @param {Element[]} roots @returns {Grid[]} The tables that a person sees, however many elements each is made of. */
function joinedGrids(roots) {
  /** @type {Grid[]} */
  const whole = [];
  for (const grid of roots.flatMap(gridsIn)) {
    const last = whole.at(-1);
    if (last && continues(last, grid)) last.rows = grid.rows;
    else if (grid.headers.length || grid.rows.length) whole.push(grid);
  }
  /** @type {Grid[]} */
  const joined = [];
  for (const grid of whole) {
    const last = joined.at(-1);
    if (last && overlays(last, grid)) {
      last.headers = last.headers.map((header, column) => header || grid.headers[column]);
      last.rows = last.rows.map((row, at) => row.map((cell, column) => (cellText(cell) ? cell : grid.rows[at][column])));
    } else {
      joined.push(grid);
    }
  }
  return joined;
}
