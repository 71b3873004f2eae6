// @ts-check
// The tab's title and icon, which are all that shows of a page in the background.

const icon = document.querySelector('link[rel=icon]');
const calm = icon?.getAttribute('href') ?? '';

/**
 * @param {string} title
 * @param {boolean} needed whether something waits for this person
 */
export function nameTab(title, needed) {
  document.title = `${needed ? '● Needs you · ' : ''}${title} · roombrowser`;
  const href = needed ? calm.replace('icon.svg', 'waiting.svg') : calm;
  if (icon && icon.getAttribute('href') !== href) icon.setAttribute('href', href);
}
