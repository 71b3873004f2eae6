// @ts-check
// Secret fields: passwords, one-time codes and cards. Their values never leave the page.

/** A field stays secret once it has been, so unmasking it reveals nothing. @type {Set<HTMLInputElement>} */
const secretFields = new Set();
/** Some pages unmask by swapping in a plain field of the same name. @type {Set<string>} */
const secretNames = new Set();

const secretAutocomplete = /(current|new)-password|one-time-code|cc-(number|csc|exp)/i;
const secretWords = new RegExp([
  '(^|[^a-z])(pass ?(word|wd|code|phrase)|pwd|t?otp|cv[vc]2?|csc|pin( code)?|(2fa|mfa)( code| token)?|(credit ?card|card|cc) ?(number|num|no))\\W*$',
  '(one.?time|verification|security|authenticat(ion|or)|recovery|sms) code',
  '(passwort|kennwort|contraseña|mot de passe|mật khẩu|密码|密碼|パスワード)\\W*$',
  'kartennummer|número de (la )?tarjeta|numéro de (la )?carte|số thẻ|卡号|カード番号',
  'bestätigungscode|código de verificación|code de vérification|mã (xác (minh|thực|nhận)|otp)|(短信|动态|手机)验证码|認証コード|確認コード',
].join('|'), 'i');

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

/** @param {Element} field @returns {field is HTMLInputElement & {secret: true}} */
function isSecret(field) {
  if (!(field instanceof HTMLInputElement)) return false;
  if (secretFields.has(field)) return true;
  if (!/^(password|text|tel|number)$/.test(field.type)) return false;
  const secret = field.type === 'password' || secretNames.has(field.name || field.id) || secretAutocomplete.test(attribute(field, 'autocomplete'))
    || /disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'))
    || [spelled(field.name), spelled(field.id), labelOf(field), field.placeholder].some((words) => secretWords.test(words));
  if (secret) {
    secretFields.add(field);
    if (field.name || field.id) secretNames.add(field.name || field.id);
  }
  return secret;
}

function filledSecrets() {
  for (const field of document.querySelectorAll('input:not([type=hidden], [type=checkbox], [type=radio])')) {
    if (/** @type {HTMLInputElement} */ (field).value) isSecret(field);
  }
  return [...secretFields].filter((field) => field.value);
}

/** Hiding a shorter value wherever it shows would spoil the page, and tell what it is. */
const shortestEcho = 6;

/** A form that has been sent is often emptied, while the page still repeats it. @type {Map<HTMLInputElement, string>} */
const lastSecrets = new Map();
addEventListener('input', (event) => {
  const [field] = event.composedPath();
  if (field instanceof Element && isSecret(field) && field.value) lastSecrets.set(field, field.value);
}, true);

/** Returns a function that hides the secret fields' values where the page repeats them. */
function echoHider() {
  for (const field of filledSecrets()) lastSecrets.set(field, field.value);
  const values = [...lastSecrets.values()].filter((value) => value.length >= shortestEcho);
  return /** @param {string} text */ (text) => values.reduce((rest, value) => rest.replaceAll(value, '•••'), text);
}

/** Where the filled secret fields are, and whether any can be read off the screen. */
function secretBoxes() {
  const fields = filledSecrets().filter(isShown);
  return { boxes: fields.map(boxOf), readable: fields.some((field) => field.type !== 'password') };
}
