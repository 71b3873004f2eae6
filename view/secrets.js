// @ts-check
// Which fields are secret: passwords, one-time codes, cards and keys. No listing holds their values.
// The run is told each one, so that it can hide it wherever else it turns up.

/** @typedef {HTMLInputElement | HTMLTextAreaElement} TextField */

/** A field stays secret once it has been, so unmasking it reveals nothing. @type {Set<TextField>} */
const secretFields = new Set();
/** Some pages unmask by swapping in a plain field of the same name. @type {Set<string>} */
const secretNames = new Set();
/** Fields that are secret only for the card number that they hold, and only while they do. @type {Set<TextField>} */
const cardHolders = new Set();

const secretAutocomplete = /(current|new)-password|one-time-code|cc-(number|csc|exp)/i;
const textFields = 'textarea, input:not([type=hidden], [type=checkbox], [type=radio], [type=submit], [type=button])';

const unmasking = new MutationObserver((changes) => {
  for (const { target, oldValue } of changes) {
    if (target instanceof HTMLInputElement && oldValue?.toLowerCase() === 'password') secretFields.add(target);
  }
});

/** @param {Node} root */
function watchUnmasking(root) {
  unmasking.observe(root, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
}
watchUnmasking(document);

/** Splits camelCase and snake_case into words. @param {string} name */
const spelled = (name) => name.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[-_.[\]]+/g, ' ').trim();

/** As secret.Name judges. */
const secretWords = {
  /** @type {{name: RegExp, about: RegExp} | undefined} */
  rules: undefined,
  /** @param {string} name */
  plain: (name) => `${name.normalize('NFKC').replace(/(\p{Ll})(\p{Lu})|(\p{L})(\d)/gu, '$1$3 $2$4').toLowerCase()} `.replace(/[^\p{L}\p{M}\p{N}#]+/gu, ' ').trimStart(),
  /** @param {string} name */
  test(name) {
    const joined = name.normalize('NFKC').toLowerCase().replace(/[^\p{L}\p{M}\p{N}#]+/gu, '');
    if (joined.length < 2 || !secretRules.stems.some((stem) => joined.includes(stem))) return false;
    this.rules ??= { name: new RegExp(secretRules.name, 'u'), about: new RegExp(secretRules.about, 'u') };
    const whole = this.plain(name);
    return (this.rules.name.test(whole) || this.rules.name.test(this.plain(name.replace(/[(（][^)）]*[)）]/g, ' ')))) && !this.rules.about.test(whole);
  },
};

/** A text's letters and digits alone, the digits of every script as ours. @param {string} text */
const bare = (text) => text.replace(/[^\p{L}\p{N}]+/gu, '').replace(/(?![0-9])\p{Nd}/gu, (digit) => {
  const code = digit.charCodeAt(0);
  return String(code - (secretRules.zeros.find((zero) => zero <= code && code <= zero + 9) ?? code));
});

/** @param {string} text */
function isCardNumber(text) {
  if (text.length < 14 || text.length > 40 || !/^[\p{Nd}\p{Zs}\p{Pd}\p{Cf}.]+$/u.test(text) || text.split('.').length === 2) return false;
  const digits = bare(text);
  const sum = [...digits].reverse().reduce((total, digit, i) => total + Number(i % 2 ? '0246813579'[Number(digit)] : digit), 0);
  return sum % 10 === 0 && new RegExp(secretRules.card).test(digits);
}

/** The row of equal little boxes that a card number or a code is typed into, or else the field alone. @param {TextField} field @returns {TextField[]} */
function boxesOf(field) {
  if (field.maxLength < 1 || field.maxLength > 6) return [field];
  for (let above = field.parentElement, level = 0; above && level < 3; above = above.parentElement, level++) {
    const all = /** @type {TextField[]} */ ([...above.querySelectorAll(textFields)]);
    let [from, to] = [all.indexOf(field), all.indexOf(field) + 1];
    while (all[from - 1]?.maxLength === field.maxLength) from--;
    while (all[to]?.maxLength === field.maxLength) to++;
    if (to - from >= 4 && to - from <= 8) return all.slice(from, to);
  }
  return [field];
}

/** @param {TextField} field */
const wholeValueOf = (field) => boxesOf(field).map((box) => box.value).join('');

/** Whether a field's own markup or name makes it secret. @param {TextField} field */
function isCalledSecret(field) {
  if (field.type === 'password' || secretNames.has(field.name || field.id) || secretAutocomplete.test(attribute(field, 'autocomplete'))) return true;
  if (!/^(text|tel|number|textarea)$/.test(field.type)) return false;
  if (/disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'))) return true;
  if (field.role === 'combobox' || /postal-code|cc-name/.test(attribute(field, 'autocomplete'))) return false; // a choice of saved cards; India's PIN code
  const own = nameOf(field, 'textbox');
  // In a table of settings the row says what the field holds.
  const row = field.value && /^(value)?$/i.test(own) ? placeOf(field, own).words : [];
  const longestName = field.type === 'textarea' ? 40 : 200; // a longer one asks for prose
  const identifiers = [field.name, field.id].filter((name) => !/forgot|lost|remind/i.test(name)); // such a field asks who it is
  return [own, ...identifiers, field.placeholder, ...row].some((name) => name.length <= longestName && secretWords.test(name));
}

/** @param {Element} field @returns {field is TextField & {secret: true}} */
function isSecret(field) {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) return false;
  if (secretFields.has(field)) return true;
  const [first] = boxesOf(field);
  if (isCalledSecret(field) || (first !== field && isSecret(first))) {
    secretFields.add(field);
    if (field.name || field.id) secretNames.add(field.name || field.id);
    return true;
  }
  return holdsCard(field);
}

/** A number that is being corrected has no valid checksum, and is still the card's. @param {TextField} field */
function holdsCard(field) {
  const value = wholeValueOf(field);
  const holds = field.type !== 'hidden' && (isCardNumber(value) || (cardHolders.has(field) && /^\p{Nd}{8,20}$/u.test(bare(value))));
  if (holds) cardHolders.add(field);
  else cardHolders.delete(field);
  return holds;
}

/** The markup with which a field was last found to be no secret by its name: finding a name costs a layout. @type {WeakMap<Element, string>} */
const plainFields = new WeakMap();

function filledSecrets() {
  for (const field of /** @type {NodeListOf<TextField>} */ (document.querySelectorAll(textFields))) {
    if (!field.value) continue;
    const markup = `${field.type} ${field.name} ${field.id} ${field.placeholder} ${field.ariaLabel} ${field.autocomplete}`;
    if (plainFields.get(field) === markup) holdsCard(field);
    else if (!isSecret(field)) plainFields.set(field, markup);
  }
  const filled = [...secretFields, ...cardHolders].filter((field) => field.value);
  filled.forEach(noteSecret);
  return filled;
}

/** A form that has been sent is often emptied, while the page still repeats it. @type {Map<TextField, {id: number, value: string}>} */
const lastSecrets = new Map();

/** @param {TextField} field */
const isExpiry = (field) => /cc-exp/i.test(attribute(field, 'autocomplete'));

/** Tells the run what a secret field holds, if that is new. @param {TextField} box */
function noteSecret(box) {
  const [field] = boxesOf(box);
  const [value, last] = [wholeValueOf(field), lastSecrets.get(field)];
  if (!value || value === last?.value) return;
  const id = last?.id ?? lastSecrets.size;
  lastSecrets.set(field, { id, value });
  const names = [nameOf(field, 'textbox'), field.name];
  tellRun(`secret ${JSON.stringify({ value: value.toWellFormed(), origin, field: `${documentID} ${id}`, names, common: isExpiry(field) })}`);
}

addEventListener('input', (event) => {
  const [field] = event.composedPath();
  if (!(field instanceof Element) || !isSecret(field)) return;
  noteSecret(field);
  if (field.type !== 'password') watchMirrors(field);
}, true);
addEventListener('submit', filledSecrets, true); // for a value that a script put in
