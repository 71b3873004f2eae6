// @ts-check
// What a control's line says, and what the judges are told about it.

/**
 * @typedef {object} Listing
 * @property {number} id
 * @property {string} role
 * @property {string} own its name alone
 * @property {string} name with its column and row
 * @property {string} [place] its column and row alone
 * @property {string} [state]
 * @property {string} [value]
 * @property {string} [shows] its visible text or placeholder, where the name does not say it
 * @property {string[]} [options]
 * @property {number} [optionCount]
 * @property {string} [href] of a link to another host
 * @property {string} [path] of a link to a page of this host, if that is all of its address
 * @property {string} [address] of a link that does nothing but lead to a page of this host
 * @property {string} [refusal] why Chrome does not accept what the field holds
 * @property {Element} [holder] its row
 * @property {object} [field] signin.Field
 */

const longestValue = 400;
const mostOptions = 25;
/** Icons that say nothing of what they do, where the control's id may. */
const plainIcon = /^(caret|chevron|angle|arrow|plus|minus|circle|dots|ellipsis|bars|cog)\b.*\(icon\)$/;

/** @param {Element} control @param {string} role @param {boolean} unseen @returns {Listing} */
function listingOf(control, role, unseen) {
  const own = nameOf(control, role);
  const { row, words, holder } = placeOf(control, own);
  const state = stateOf(control, role);
  const place = words.join('; ') || (role === 'button' && stepOf(control, own)) || (role === 'textbox' && !own && holderLabel(control)) || undefined;
  /** @type {Listing} */
  const listing = { id: register(control, role, own, row, unseen), role, own, holder, place, name: place ? `${own} (${place})`.trim() : own };
  if (fieldRoles.has(role)) describeField(control, listing, state);
  else if (plainIcon.test(own) && /^[a-z_-]{4,}$/i.test(control.id)) listing.shows = `#${spelled(control.id).split(' ').slice(-3).join('-')}`;
  else if (control.hasAttribute('aria-label')) {
    const text = textOf(control, 60, nestedLists);
    if (hasWords(text) && !own.toLowerCase().includes(text.toLowerCase())) listing.shows = clip(text, 60);
  } else if (/^\d+$/.test(own)) listing.shows = clip(hintOf(control) || hintOf(control.parentElement ?? control), 60) || undefined;
  if (state.includes('invalid') || lastRefused === control) describeRefusal(fieldOf(control), listing, state);
  if (control instanceof HTMLAnchorElement && /^https?:/.test(control.protocol)) {
    if (control.host !== location.host) listing.href = control.href;
    else if (!/[?#]/.test(control.href)) listing.path = control.pathname;
    if (!listing.href && !control.href.includes('#') && !hasHandler(control) && !control.hasAttribute('data-method')) listing.address = control.pathname + control.search;
  }
  if (state.length) listing.state = state.join(' ');
  return listing;
}

/** The field that Chrome has last pointed its bubble at. A script's own check does that too, and leaves no mark on the field. @type {Element | undefined} */
let lastRefused;
addEventListener('invalid', (event) => {
  const [field] = event.composedPath();
  if (field instanceof Element) setTimeout(() => { if (focusedElement() === field) lastRefused = field; });
}, true);

/** @param {Element} field @param {Listing} listing @param {string[]} state */
function describeRefusal(field, listing, state) {
  listing.refusal = clip(tidy(/** @type {HTMLInputElement} */ (field).validationMessage ?? ''), 200) || undefined;
  if (listing.refusal && !state.includes('invalid')) state.push('invalid');
  if (listing.refusal && isSecret(field) && field.value) listing.refusal = listing.refusal.replaceAll(field.value, '•••');
}

/** @param {Element} control @param {Listing} listing @param {string[]} state */
function describeField(control, listing, state) {
  const field = fieldOf(control);
  const secret = isSecret(field);
  if (secret) state.unshift(field.value ? 'secret filled' : 'secret');
  else listing.value = clip(heldBy(control, longestValue), field.localName === 'input' ? longestValue : 5 * longestValue) || undefined;
  if (listing.value === listing.own) listing.value = field.matches(fields) && faceOf(control) === control ? listing.value : undefined;
  const placeholder = tidy(attribute(field, 'placeholder') || (faceOf(control).querySelector('[class*=placeholder i]')?.textContent ?? ''));
  if (!listing.value && placeholder && placeholder !== listing.own) listing.shows = clip(placeholder, 60);
  if (field instanceof HTMLSelectElement) {
    const options = [...field.options].filter((option) => !option.disabled && !option.hidden);
    /** Equal options are told apart by their groups. @param {HTMLOptionElement} option */
    const label = (option) => (option.parentNode instanceof HTMLOptGroupElement && options.some((other) => other !== option && other.label === option.label)
      ? tidy(`${option.parentNode.label} ${option.label}`) : tidy(option.label || option.value));
    listing.options = options.slice(0, mostOptions).map((option) => clip(label(option), 60));
    if (listing.value && field.selectedOptions.length === 1) listing.value = clip(label(field.selectedOptions[0]), longestValue);
    listing.optionCount = options.length;
  }
  const type = field instanceof HTMLInputElement ? field.type : field.localName === 'select' ? 'select' : 'textarea';
  if (/^(date|time|datetime-local|month|week|color)$/.test(type)) state.unshift(`type=${type}`);
  const form = formOf(field);
  const submit = form && submitterOf(form);
  listing.field = {
    type: secret && secretWords.test(`${spelled(field.name)} ${listing.own}`) && /pass|pwd/i.test(field.name + field.id + listing.own) ? 'password' : type,
    secret, autocomplete: attribute(field, 'autocomplete'), name: `${attribute(field, 'name')} ${attribute(field, 'id')}`.trim(), label: listing.own,
    form: form ? formNumber(form) : 0, submit: submit ? nameOf(submit, 'button') : '', aside: isAside(field),
    ...form && formFacts(form, submit, secret),
  };
}

/** Whether a field is in the page's surround, with content elsewhere. @param {Element} field */
function isAside(field) {
  const surround = nearest(field, 'header, nav, aside, footer, [role=banner], [role=navigation], [role=complementary], #header, .header, .navbar, #sidebar, .sidebar');
  return !!surround && [...document.querySelectorAll('main, article, h1, h2, table')].some((content) => !surround.contains(content) && !content.contains(surround));
}

/** @param {Element} element */
function formOf(element) {
  const { form } = /** @type {HTMLInputElement} */ (element);
  return form instanceof HTMLFormElement ? form : /** @type {HTMLFormElement | null} */ (nearest(element, 'form'));
}

/** @type {WeakMap<Element, number>} */
const formNumbers = new WeakMap();
let lastForm = 0;

/** @param {Element} form */
function formNumber(form) {
  if (!formNumbers.has(form)) formNumbers.set(form, ++lastForm);
  return formNumbers.get(form);
}

/** A field named "elements" would hide the form's own list. @param {HTMLFormElement} form @returns {HTMLInputElement[]} */
const membersOf = (form) => [...Reflect.get(HTMLFormElement.prototype, 'elements', form)].map((member) => /** @type {HTMLInputElement} */ (member));

const submitButtons = 'button:not([type=button], [type=reset]), input[type=submit], input[type=image]';

/** The button that Enter presses. @param {HTMLFormElement} form */
const submitterOf = (form) => form.querySelector(submitButtons) ?? membersOf(form).find((member) => member.matches(submitButtons));
