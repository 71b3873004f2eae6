// @ts-check
// Names a control that shows only a picture.

const iconPrefix = /^(?:[\w-]*?icons?|fa[srlbd]?|bi|mdi|lucide|ti|ri|pi|ph|bx[sl]?|feather|codicon|la|i)[-_]+(.+)$|^(.+?)[-_]*icon$/i;
const iconNoise = /^(ios|md|mdi|outlined?|filled|fill|line|solid|regular|light|brands|round(ed)?|sharp|o|fw|spin|only|wrap(per)?|inner|container|button|btn|svg|icons?|ui|ant|el|ivu|mui|root|input|prefix|suffix|id|small|medium|large|tiny|mini|default|primary|[2-9]?x[sl]?|sm|lg|\d+(px)?)$/i;

/** @param {string} name */
function iconWords(name) {
  const words = spelled(name).toLowerCase().split(' ');
  return words.length === 1 && words[0] === 'x' ? 'close' : words.filter((word) => !iconNoise.test(word)).join(' ');
}

/** The classes that may say what an element is, the most particular first. @param {Element} element */
function namingClasses(element) {
  return [...element.classList].filter((name) => !/[:\d[]|^(css|sc|is|has|text|bg|flex|items|justify|cursor|rounded)(-|$)|(^|-)(active|selected|disabled|focus(ed)?|expanded)$/.test(name)).reverse();
}

/** What tells a tool from the others of its bar, whose pictures share their classes: its own class, and its value. @param {Element} control */
function ownClassWords(control) {
  const others = [control.previousElementSibling, control.nextElementSibling].filter((other) => other?.localName === control.localName);
  const inner = [...control.querySelectorAll(':not(svg *)')].slice(0, 8).flatMap(namingClasses);
  if (inner.some((name) => iconWords(name) && !others.some((other) => other?.getElementsByClassName(name).length))) return '';
  const classes = namingClasses(control).filter(iconWords);
  const name = classes.find((name) => !others.some((other) => other?.classList.contains(name))) ?? classes[0] ?? '';
  return `${iconWords(name)} ${attribute(control, 'value')}`.trim();
}

/**
 * Names an icon by its title, sprite, class or file. With `anyClass` the control's own id and classes may serve too.
 * @param {Element} control @param {boolean} anyClass
 */
function iconName(control, anyClass) {
  const parts = [...[...(shadowOf(control) ?? control).querySelectorAll('*')].slice(0, 8), control];
  /** @param {string} name */
  const unprefixed = (name) => iconPrefix.exec(name)?.slice(1).find(Boolean) ?? '';
  /** @type {((part: Element) => string[])[]} */
  const sources = [
    (part) => [part.localName === 'title' ? tidy(part.textContent ?? '') : attribute(part, 'aria-label')],
    (part) => [attribute(part, 'data-icon'), attribute(part, 'icon'), part.localName.endsWith('icon') ? attribute(part, 'name') : ''].map(iconWords),
    (part) => (part.localName === 'use' ? [attribute(part, 'href') || attribute(part, 'xlink:href')] : []).map((link) => iconWords(link.replace(/.*#/, ''))),
    (part) => [attribute(part, 'data-testid'), ...part.classList].filter((name) => !/^(octicon|anticon|glyphicon|codicon)$|-(fontSize|color)[A-Z]/.test(name)).map((name) => iconWords(unprefixed(name))),
    (part) => (part instanceof HTMLImageElement && !part.src.startsWith('data:') ? [iconWords(part.src.replace(/[?#].*/, '').replace(/.*\/|\.\w+$/g, ''))] : []),
    (part) => (part.localName === 'svg' ? [iconWords(attribute(part, 'id'))] : []),
  ];
  if (anyClass) {
    sources.push((part) => ['data-action', 'data-testid', 'name', 'id'].map((name) => attribute(part, name)).filter((name) => !/\d{3}|:/.test(name)).map(iconWords));
    // Every dropdown of a toolbar has the same face, in a holder that says which it is.
    sources.push((part) => (part === control && control.ariaExpanded && control.localName === 'span' && !control.previousElementSibling ? [iconWords(control.parentElement?.classList[0] ?? '')] : []));
    sources.push((part) => (part === control ? [ownClassWords(control)] : []));
    sources.push((part) => (part instanceof SVGElement && part.localName !== 'svg' ? [] : namingClasses(part).map(iconWords)));
  }
  for (const source of sources) {
    const name = parts.flatMap(source).find(hasWords);
    if (name) return clip(name, 40);
  }
  return '';
}
