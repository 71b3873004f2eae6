// @ts-check
// The page's tables as JSON, one row a line, so that a part never ends inside a row.

/** @param {Grid} grid @returns {string[]} A key for each column, no two alike. */
function keysOf(grid) {
  /** @type {Set<string>} */
  const keys = new Set();
  for (let column = 0; column < widthOf(grid.rows); column++) {
    let key = grid.headers[column] || `column ${column + 1}`;
    while (keys.has(key)) key += ` (column ${column + 1})`;
    keys.add(key);
  }
  return [...keys];
}

/** @param {Element} table */
function titleOf(table) {
  const [caption] = table.querySelector(':scope > caption') ? outermost(table, (element) => element.localName === 'caption') : [];
  return oneLine(caption ? shownText(caption) : table.getAttribute('aria-label') ?? '');
}

/**
 * Written by hand, because an object would sort keys such as "2026" to the front.
 * @param {Grid} grid
 */
function tableJSON(grid) {
  const keys = keysOf(grid).map((key) => JSON.stringify(key));
  const rows = grid.rows
    .map((row) => keys.map((_, column) => cellText(row[column])))
    .filter((texts) => texts.some(Boolean))
    .map((texts) => `\n{${texts.map((text, column) => `${keys[column]}:${JSON.stringify(text)}`).join(',')}}`);
  const title = titleOf(grid.table);
  return `{${title && `"title":${JSON.stringify(title)},`}"rows":[${rows.join(',')}]}`;
}

/** @param {Element[]} roots */
function tables(roots) {
  return joinedGrids(roots).map(tableJSON);
}
