// @ts-check
// The page's readable content as Markdown.

/** @typedef {{blocks: string[], line: string}} Draft The finished blocks, and the one being written. */

/** @type {Map<Element, Grid>} */
const gridsByTable = new Map();

/** @type {Record<string, string | undefined>} */
const EMPHASIS = { b: '**', strong: '**', i: '*', em: '*', s: '~~', del: '~~', code: '`', kbd: '`' };

/** @param {Draft} draft @param {string} block Ends the line, then adds block. */
function addBlock(draft, block = '') {
  const line = draft.line.split('\n').map(oneLine).filter(Boolean).join('\n');
  draft.blocks.push(...[line, block].filter(Boolean));
  draft.line = '';
}

/** @param {Element} element @returns {string[]} The blocks inside it. */
function blocksIn(element) {
  /** @type {Draft} */
  const draft = { blocks: [], line: '' };
  writeChildren(draft, element);
  addBlock(draft);
  return draft.blocks;
}

/** @param {Element | undefined} element */
function inlineIn(element) {
  return element ? oneLine(blocksIn(element).join(' ')) : '';
}

/** @param {Element} element @param {string} attribute @returns {string} An address worth reading, or nothing. */
function addressOf(element, attribute) {
  const written = element.getAttribute(attribute);
  const url = written && written !== '#' ? URL.parse(written, element.baseURI) : null;
  if (!url || !/^(https?|mailto|tel):$/.test(url.protocol)) return '';
  url.username = url.password = '';
  return url.href.replaceAll('(', '%28').replaceAll(')', '%29');
}

/** @param {string} label @param {string} address */
function link(label, address) {
  // A bare [7] would pass for a control's number, and be escaped.
  const text = /^\p{N}+$/u.test(label) ? `*${label}*` : label.replace(/[[\]]/g, '\\$&');
  return address && label ? `[${text}](${address})` : label;
}

/** @param {string} text @param {(core: string) => string} mark Markdown wants the spaces outside its marks. */
function marked(text, mark) {
  return `${/^\s/.test(text) ? ' ' : ''}${mark(oneLine(text))}${/\s/.test(text.slice(-1)) ? ' ' : ''}`;
}

/** @param {Element} element */
function list(element) {
  const first = Number(element.getAttribute('start') ?? 1) || 0;
  const items = shownChildren(element).filter(isElement).map((item) => blocksIn(item).join('\n')).filter(Boolean);
  return items.map((item, index) => {
    const marker = element.localName === 'ol' ? `${first + index}. ` : '- ';
    return marker + item.replaceAll('\n', `\n${' '.repeat(marker.length)}`);
  }).join('\n');
}

/** @param {Element} element */
function codeBlock(element) {
  const code = shownText(element).replace(/^\n+/, '').trimEnd();
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return code && `${fence}\n${code}\n${fence}`;
}

/** @param {Grid} grid */
function pipeTable({ table, headers, rows }) {
  const columns = Array.from({ length: widthOf(rows) || headers.length }, (_, column) => column);
  /** @param {(column: number) => string} text */
  const line = (text) => `| ${columns.map((column) => text(column).replaceAll('|', '\\|')).join(' | ')} |`;
  const caption = shownChildren(table).filter(isElement).find((child) => child.localName === 'caption');
  const lines = [line((column) => headers[column] ?? ''), line(() => '---'), ...rows.map((row) => line((column) => inlineIn(row[column])))];
  return [inlineIn(caption), columns.length ? lines.join('\n') : ''].filter(Boolean).join('\n\n');
}

/** @param {Element} element @returns {string | undefined} The element as a block of Markdown, if Markdown has one for it. */
function blockFor(element) {
  const name = element.localName;
  if (/^h[1-6]$/.test(name) || givenRole(element) === 'heading') {
    const level = Number(/^h[1-6]$/.test(name) ? name[1] : element.getAttribute('aria-level')) || 2;
    const text = inlineIn(element);
    return text && `${'#'.repeat(Math.min(Math.max(level, 1), 6))} ${text}`;
  }
  if (isTable(element)) {
    const grid = gridsByTable.get(element);
    if (grid) return pipeTable(grid);
    const part = readGrid(element);
    return isLayout(part) || !(part.rows.length || part.headers.length) ? undefined : ''; // a part is told with its table
  }
  if (name === 'ul' || name === 'ol') return list(element);
  if (name === 'pre') return codeBlock(element);
  if (name === 'hr') return '---';
  if (name === 'blockquote') return blocksIn(element).join('\n\n').replace(/^/gm, '> ');
  return undefined;
}

/** @param {Element} element @returns {string | undefined} The element as Markdown within a line, if Markdown has that for it. */
function spanFor(element) {
  const name = element.localName;
  const mark = EMPHASIS[name];
  if (name === 'br') return '\n';
  if (/^(input|select|textarea)$/.test(name)) return ` ${oneLine(ownText(element))} `;
  if (name === 'img') {
    const [label, address] = [oneLine(ownText(element)), addressOf(element, 'src')];
    return label && address ? `!${link(label, address)}` : label;
  }
  if (name === 'a' && addressOf(element, 'href')) {
    return marked(shownText(element), (label) => link(label || oneLine(element.getAttribute('aria-label') ?? ''), addressOf(element, 'href')));
  }
  if (mark && !element.querySelector('a, p, div, br')) return marked(shownText(element), (core) => core && mark + core + mark);
  return undefined;
}

/** @param {Draft} draft @param {Element} element */
function writeElement(draft, element) {
  const block = blockFor(element);
  if (block !== undefined) {
    addBlock(draft, block);
    return;
  }
  const apart = isBlock(element);
  const gap = getComputedStyle(element).display.startsWith('inline-') ? ' ' : '';
  if (apart) addBlock(draft);
  draft.line += gap;
  const span = spanFor(element);
  if (span === undefined) writeChildren(draft, element);
  else draft.line += span;
  draft.line += gap;
  if (apart) addBlock(draft);
}

/** @param {Draft} draft @param {Element} element */
function writeChildren(draft, element) {
  const keepsLines = getComputedStyle(element).getPropertyValue('white-space-collapse') !== 'collapse';
  for (const child of shownChildren(element)) {
    if (isElement(child)) writeElement(draft, child);
    else draft.line += keepsLines ? child.nodeValue : child.nodeValue?.replaceAll('\n', ' ');
  }
}

/** @param {Element[]} roots */
function markdown(roots) {
  for (const grid of joinedGrids(roots)) gridsByTable.set(grid.table, grid);
  /** @type {Draft} */
  const draft = { blocks: [], line: '' };
  for (const root of roots) {
    writeElement(draft, root);
    addBlock(draft);
  }
  return draft.blocks.map(hideSecrets);
}
