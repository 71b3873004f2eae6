// @ts-check
// Keeps the person's edits, and sends them to be saved. The server draws every picture.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {{caption: string, note?: string, address?: string, picture?: Size}} Step */
/** @typedef {{step: number, caption: string, note: string, address: string, blurs: Box[], dropped: boolean}} Edit */

/** @param {string} selector @param {ParentNode} root */
const find = (selector, root = document) => /** @type {HTMLInputElement} */ (root.querySelector(selector));

/** @type {{guide: {title: string, start?: string, steps: Step[]}, headings: string[], stem: string}} */
const { guide, headings, stem } = await (await fetch('guide.json')).json();

/** The edits outlast a reload. @type {{title: string, start: string, steps: Edit[]}} */
const edits = JSON.parse(sessionStorage.getItem(location.pathname) ?? 'null') ?? {
  title: guide.title,
  start: guide.start ?? '',
  steps: guide.steps.map(({ caption, note = '', address = '' }, i) => ({ step: i + 1, caption, note, address, blurs: [], dropped: false })),
};
let unsaved = false;

/** @param {string} text */
function say(text, wrong = false) {
  Object.assign(find('#status'), { textContent: text, className: wrong ? 'wrong' : '' });
}

function changed() {
  if (!unsaved) say('There are changes that you have not saved.');
  unsaved = true;
  sessionStorage.setItem(location.pathname, JSON.stringify(edits));
}

/**
 * @template {string} Key
 * @param {HTMLInputElement} input @param {Record<Key, string>} holder @param {Key} key
 */
function bind(input, holder, key) {
  input.value = holder[key];
  input.addEventListener('input', () => {
    holder[key] = input.value;
    changed();
  });
}

function renumber() {
  let kept = 0;
  edits.steps.forEach(({ dropped }, i) => {
    rows[i].classList.toggle('dropped', dropped);
    find('.number', rows[i]).textContent = dropped ? '–' : String(++kept);
    find('.drop', rows[i]).textContent = dropped ? 'Keep' : 'Drop';
  });
  find('#count').textContent = `${kept} of ${rows.length} steps`;
}

/** @param {Step} step */
const pageOf = ({ address = '', picture }) => `${picture?.width} ${address.split(/[?#]/)[0]}`;

/** The other steps whose pictures are likely to show the same things in the same places. @param {number} index */
const onSamePage = (index) => guide.steps.flatMap((step, i) => (i !== index && pageOf(step) === pageOf(guide.steps[index]) ? [i] : []));

/** @param {HTMLElement} outline @param {Box} box @param {Size} size */
function place(outline, { x, y, width, height }, size) {
  const [across, down] = [100 / size.width, 100 / size.height];
  Object.assign(outline.style, { left: `${x * across}%`, top: `${y * down}%`, width: `${width * across}%`, height: `${height * down}%` });
}

const newOutline = () => Object.assign(document.createElement('div'), { className: 'blur' });

/** @param {number} index */
function drawPicture(index) {
  const [row, { blurs }, size] = [rows[index], edits.steps[index], guide.steps[index].picture];
  if (!size) return;
  const image = Object.assign(find('img', row), { width: size.width, height: size.height, src: `pictures/${index + 1}?blurs=${encodeURIComponent(JSON.stringify(blurs))}` });
  for (const outline of row.querySelectorAll('.blur')) outline.remove();
  image.after(...blurs.map((box) => {
    const [outline, remove] = [newOutline(), Object.assign(document.createElement('button'), { textContent: '×', ariaLabel: 'Remove this blur' })];
    remove.addEventListener('click', () => setBlurs(index, blurs.filter((other) => other !== box)));
    place(outline, box, size);
    outline.append(remove);
    return outline;
  }));
  find('.spread', row).hidden = !blurs.length || !onSamePage(index).length;
}

/** @param {number} index @param {Box[]} blurs */
function setBlurs(index, blurs) {
  edits.steps[index].blurs = [...new Map(blurs.map((box) => [JSON.stringify(box), box])).values()];
  drawPicture(index);
  changed();
}

/** @param {PointerEvent} press @param {number} index @param {Size} size */
function dragBlur(press, index, size) {
  if (press.button !== 0 || press.target instanceof HTMLButtonElement) return;
  const [area, outline, dragging] = [find('.picture', rows[index]), newOutline(), new AbortController()];
  /** @param {PointerEvent} event */
  const pixelOf = ({ clientX, clientY }) => {
    const { left, top, width } = area.getBoundingClientRect();
    /** @param {number} shown @param {number} most */
    const within = (shown, most) => Math.round(Math.max(0, Math.min(shown * size.width / width, most)));
    return [within(clientX - left, size.width), within(clientY - top, size.height)];
  };
  const [fromX, fromY] = pixelOf(press);
  /** @param {PointerEvent} event @returns {Box} */
  const boxTo = (event) => {
    const [x, y] = pixelOf(event);
    return { x: Math.min(x, fromX), y: Math.min(y, fromY), width: Math.abs(x - fromX), height: Math.abs(y - fromY) };
  };
  const { signal } = dragging;
  signal.addEventListener('abort', () => outline.remove());
  area.setPointerCapture(press.pointerId);
  area.addEventListener('pointermove', (event) => {
    place(outline, boxTo(event), size);
    area.append(outline);
  }, { signal });
  area.addEventListener('pointercancel', () => dragging.abort(), { signal });
  area.addEventListener('pointerup', (event) => {
    dragging.abort();
    const box = boxTo(event);
    if (Math.min(box.width, box.height) >= 4) setBlurs(index, [...edits.steps[index].blurs, box]);
  }, { signal });
}

/** @param {Edit} edit @param {number} index */
function rowOf(edit, index) {
  const row = /** @type {HTMLElement} */ (find('li', /** @type {HTMLTemplateElement} */ (document.getElementById('step')).content).cloneNode(true));
  for (const key of /** @type {const} */ (['caption', 'note', 'address'])) bind(find(`.${key}`, row), edit, key);
  find('.drop', row).addEventListener('click', () => {
    edit.dropped = !edit.dropped;
    renumber();
    changed();
  });
  const size = guide.steps[index].picture;
  find('.card', row).textContent = headings[index] ? `A card: ${headings[index]}` : 'The replay has no picture of this step.';
  if (size) find('.picture', row).addEventListener('pointerdown', (press) => dragBlur(press, index, size));
  find(size ? '.card' : '.picture', row).remove();
  find('.spread', row).addEventListener('click', () => {
    const others = onSamePage(index);
    for (const i of others) setBlurs(i, [...edits.steps[i].blurs, ...edit.blurs]);
    say(`Blurred on ${others.length} more. Check them: a page that has scrolled shows things elsewhere.`);
  });
  return row;
}

/** @param {string} format */
async function save(format) {
  find('#savers').disabled = true;
  say('Saving…');
  const sent = JSON.stringify(edits);
  try {
    const response = await fetch('save', { method: 'POST', body: JSON.stringify({ ...edits, format, steps: edits.steps.filter((edit) => !edit.dropped) }) });
    if (response.ok) unsaved = sent !== JSON.stringify(edits);
    say(response.ok ? `Saved ${stem}${format}${unsaved ? ', without your latest changes' : ''}` : await response.text(), !response.ok);
  } catch {
    say('Nothing was saved, since the command roombrowser guide has ended.', true);
  }
  find('#savers').disabled = false;
}

const rows = edits.steps.map(rowOf);
find('#steps').append(...rows);
for (const index of rows.keys()) drawPicture(index);
renumber();
bind(find('#title'), edits, 'title');
bind(find('#start'), edits, 'start');
for (const button of find('#savers').querySelectorAll('button')) button.addEventListener('click', () => save(button.dataset.format ?? ''));
addEventListener('beforeunload', (event) => { if (unsaved) event.preventDefault(); });
say(`It will be saved as ${stem}, with the format's extension.`);

export {};
