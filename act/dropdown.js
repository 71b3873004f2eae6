// @ts-check
// Chooses in dropdowns, Chrome's own and those that a script draws.

/** @param {string} text */
const folded = (text) => tidy(text).normalize('NFKC').toLowerCase();

/** @typedef {{label: string, group: string, values: string[]}} Wording */

/** @param {Wording} option */
const optionLine = ({ label, group }) => clip(tidy(`${group} ${label}`), 80);

/**
 * The options that `wanted` means: by label, by group and label, by value, or with `loosely` the only one that holds it.
 * @template {Wording} T @param {T[]} options @param {string} wanted @param {boolean} loosely
 */
function optionsMeant(options, wanted, loosely) {
  const said = folded(wanted);
  /** @type {((option: T) => boolean)[]} */
  const tests = [
    ({ label }) => tidy(label) === tidy(wanted),
    ({ label }) => folded(label) === said,
    ({ label, group }) => !!group && [group + label, label + group].some((both) => essence(both) === essence(said)),
    ({ values }) => values.map(folded).includes(said),
  ];
  const exact = tests.map((test) => options.filter(test)).find((fits) => fits.length);
  const partial = loosely ? options.filter(({ label, group }) => folded(label).includes(said) || (!!group && folded(`${group} ${label}`).startsWith(said))) : [];
  return exact ?? (partial.length === 1 ? partial : []);
}

/** What to say of several options that fit. Those with one value are one, as a country that is also listed at the top. @param {Wording[]} fits */
function tieAmong(fits) {
  if (fits.length < 2 || fits.every(({ values }) => values[0] && values[0] === fits[0].values[0])) return {};
  return new Set(fits.map(optionLine)).size > 1 ? { problem: 'tie', by: fits.map(optionLine).join(' | ') } : { note: 'twins' };
}

/** Chooses in a native select. In one that takes several, it adds to the choice. @param {Handle} handle @param {string | number} wanted a label, a value or an index */
function chooseNative(handle, wanted) {
  const select = elementOf(handle);
  if (!(select instanceof HTMLSelectElement)) return { problem: 'gone' };
  const options = [...select.options].map((element) => ({ element, label: element.label, group: element.closest('optgroup')?.label ?? '', values: [element.value] }));
  const meant = typeof wanted === 'number' ? options.slice(wanted, wanted + 1) : optionsMeant(options, wanted, true);
  if (!meant.length) return { problem: 'option', by: options.slice(0, 100).map(optionLine).join(' | ') };
  const fits = meant.filter(({ element }) => !element.matches(':disabled'));
  if (!fits.length) return { problem: 'disabled' };
  const tie = tieAmong(fits);
  if (tie.problem) return tie;
  select.focus({ preventScroll: true });
  fits[0].element.selected = true;
  announceChange(select);
  return tie;
}

const dropdownOptions = '[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox], [role=treeitem], [class*=option i], [class*=dropdown i] :is(li, a, .item), [class*=select i] li, [class*=menu i] > .item';

/** Options that showed before a dropdown was opened belong to something else. @type {Set<Element>} */
let optionsBefore = new Set();

/** @param {Element} control */
function shownOptions(control) {
  const roots = [document, /** @type {ParentNode} */ (control.getRootNode())];
  const all = [...new Set(roots.flatMap((root) => [...root.querySelectorAll(`${dropdownOptions}, li`)]))];
  const shown = all.filter((option) => isOffered(option) && !option.contains(control));
  return shown.filter((option) => !option.querySelector('[role=option], li') && !isGroupTitle(option));
}

/** The options last seen in a dropdown. Many never say that they are open. @type {WeakMap<Element, Element[]>} */
const optionsSeen = new WeakMap();

/** @param {Element} option */
const isOffered = (option) => isShown(option) && boxOf(option).width > 2 && boxOf(option).height > 2;

/** @param {Element} control */
function isListOpen(control) {
  const said = control.closest('[aria-expanded]:is([role=combobox], [aria-haspopup])')?.ariaExpanded;
  if (said) return said === 'true';
  const seen = optionsSeen.get(control) ?? [];
  return stateOf(control, 'combobox').includes('expanded=true') || seen.filter(isOffered).length > 1;
}

/** Whether the click that was to open a list closed it instead: options went, and none came. */
function wasListClosed() {
  const before = optionsBefore.size;
  optionsBefore = new Set([...optionsBefore].filter(isOffered));
  return optionsBefore.size < before;
}

/** Notes what shows before a script-made dropdown opens, and says whether it is open already. @param {Handle} handle */
function isDropdownOpen(handle) {
  const control = elementOf(handle);
  const open = !!control && isListOpen(control);
  if (control && !open) optionsBefore = new Set(shownOptions(control));
  else if (control && !optionsSeen.has(control)) optionsBefore = new Set();
  return open;
}

const groupTitles = '[class*=group i]:is([class*=title i], [class*=label i], [class*=head i], [class*=result i], [class*=item i]), [class*=heading i], [class*=header i], [id*=heading i], legend, h3, h4, h5, h6';

/** Whether an entry of a list is a group's title, or only wraps one. Some libraries give it an option's role. @param {Element} entry @returns {boolean} */
function isGroupTitle(entry) {
  if (entry.matches('[class*=header i], [class*=heading i], h3, h4, h5, h6')) return true;
  if (classSays(entry, /(optgroup|(item|option)[-_]group|group[-_](label|title))$/) && !entry.querySelector(dropdownOptions)) return true;
  return entry.localName === 'li' && entry.childNodes.length === 1 && !!entry.firstElementChild && isGroupTitle(entry.firstElementChild);
}

/** The title of an option's group: of the box that holds it, or the last one before it in a flat list. @param {Element} option */
function groupOf(option) {
  const group = option.parentElement?.closest('[role=group], [class*=optgroup i], [class*=group i]:has(> * + *)');
  const isList = group?.querySelector('[role=listbox], [role=combobox], input:not([type=checkbox], [type=radio])');
  if (group && !isList) {
    const title = group.ariaLabelledByElements?.[0] ?? [group.firstElementChild, group.previousElementSibling].find((one) => one?.matches(groupTitles) && !one.contains(option));
    if (group.ariaLabel || title) return group.ariaLabel || textOf(/** @type {Element} */ (title));
  }
  const entry = option.closest('li') ?? option;
  for (let before = entry.previousElementSibling, far = 0; before && far < 200; before = before.previousElementSibling, far++) {
    const looksSo = before.className !== option.className && before.matches(`${groupTitles}, [role=group], [class$=-group]`) && !before.matches('[role=option], [class*=-option]');
    if (looksSo || isGroupTitle(before)) return textOf(before);
  }
  const title = entry.parentElement?.previousElementSibling;
  return title?.matches(groupTitles) && !title.querySelector('[role=option]') ? textOf(title) : '';
}

/**
 * Finds an option in the open dropdown. With `further` it first scrolls the list, which may draw only what is in view.
 * @param {Handle} handle @param {string} wanted @param {boolean} further
 */
async function findOption(handle, wanted, further) {
  const control = elementOf(handle);
  if (!control) return { problem: 'gone' };
  const fresh = () => shownOptions(control).filter((option) => !optionsBefore.has(option) || option.role === 'option').map((element) => (
    { element, label: textOf(element), values: ['data-value', 'value', 'title'].map((name) => attribute(element, name)), get group() { return groupOf(element); } }));
  let options = fresh();
  const list = further && options[0] && scrollerAround(options[0].element, 'y');
  for (let pages = 0; list && pages < 300 && !optionsMeant(options, wanted, false).length; pages++) {
    const before = list.scrollTop;
    list.scrollTop = pages ? before + list.clientHeight : 0;
    if (pages && list.scrollTop === before) break;
    await nextFrame();
    options = fresh();
  }
  optionsSeen.set(control, options.map(({ element }) => element).filter((element) => !optionsBefore.has(element)));
  // A library wraps an option in boxes of the same text, and may show the chosen one again in the control.
  const innermost = options.filter((option, i) => !(options[i + 1]?.label === option.label && option.element.contains(options[i + 1].element)));
  const meant = optionsMeant(innermost, wanted, further);
  const fits = [meant.filter(({ element }) => !optionsBefore.has(element)), meant].find((some) => some.length);
  if (!fits) {
    const focused = focusedElement();
    const searchable = focused instanceof HTMLInputElement && !focused.readOnly && fieldKind(focused) === 'line' && !isSecret(focused);
    return { problem: 'option', searchable, empty: options.every(({ element }) => optionsBefore.has(element)), by: [...new Set(innermost.slice(0, 100).map(optionLine))].join(' | ') };
  }
  const last = fits[fits.length - 1].element;
  const rivals = fits.filter(({ element }) => element.localName === last.localName && element.role === last.role && element.classList[0] === last.classList[0]);
  return { ...targetOf(rivals[0].element), ...tieAmong(rivals) };
}
