// @ts-check
// Walks the page once, into lines of text and controls.

/**
 * One line. `zone` is 0 on screen, 1 below it and 2 above it. `modal` counts the open modals, from 1.
 * `area` is 'surround' in a menu, header or footer, and 'popup' in a menu or list that has opened over the page.
 * @typedef {{zone: number, modal: number, text?: string, heading?: number, frame?: string, made?: boolean, tool?: boolean, wraps?: boolean, row?: number, area?: string} & Partial<Listing>} Item
 */
/** What an element inherits. @typedef {{zone: number, modal: number, top: number, bottom: number, hand: boolean, inControl: boolean, shown: boolean, pre: boolean, area?: string}} Scope */

const blockless = /^(inline|contents|table-cell|ruby)/;
const sliver = 1.5;
const deepestIndent = 40;
/** Nobody floats these, and a big page is mostly made of them. */
const staticParts = new Set(['tr', 'td']);
const surroundTags = new Set(['nav', 'header', 'footer', 'aside']);
const surroundRoles = /^(navigation|banner|contentinfo|complementary|menubar)$/;
const surroundIDs = /(menu|nav|navbar|navigation|sidebar|header|footer|masthead)$/i;

class Walk {
  /** @param {number} budget characters to read off screen, each way @param {boolean} unseen */
  constructor(budget, unseen) {
    this.budget = budget;
    this.unseen = unseen;
    /** @type {Item[]} */
    this.items = [];
    this.spent = [0, 0, 0];
    this.skipped = 0;
    this.modals = 0;
    /** The rows that controls have been found in, until each has been walked. @type {Set<Element>} */
    this.holders = new Set();
    this.rows = 0;
    /** The items of lists that listen for them. @type {Set<Element>} */
    this.heard = new Set();
    this.line = '';
    this.indent = '';
    /** @type {Scope | undefined} */
    this.lineScope = undefined;
    this.heading = 0;
    this.width = innerWidth;
    this.height = innerHeight;
  }

  /** @param {Element} element */
  through(element) {
    this.visit(element, { zone: 0, modal: 0, top: 0, bottom: this.height, hand: false, inControl: false, shown: true, pre: false, area: undefined });
    this.endLine();
    return this.items;
  }

  /** @param {Item} item */
  push(item) {
    this.items.push(item);
    this.spent[item.zone] += item.text?.length ?? (item.name?.length ?? 0) + 14;
  }

  /** @param {string} text @param {Scope} scope */
  write(text, scope) {
    if (scope.inControl || !scope.shown) return;
    for (const [i, part] of (scope.pre ? text.split('\n') : [text]).entries()) {
      if (i) this.endLine();
      if (scope.pre && !/[^\s|]/.test(this.line)) this.indent += /^[ \t]*/.exec(part)?.[0].replaceAll('\t', '    ');
      this.lineScope = scope;
      this.line += part;
    }
  }

  endLine() {
    if (!this.line || !this.lineScope) return;
    const text = tidy(this.line).replace(/^(\| ?)+|( ?\|)+$/g, '');
    const indent = this.indent.slice(0, deepestIndent);
    this.line = this.indent = '';
    if ((this.lineScope.pre ? text : /[\p{L}\p{N}\p{So}\p{Sc}]/u.test(text)) && !repeats(this.items.at(-1), text)) {
      this.push({ zone: this.lineScope.zone, modal: this.lineScope.modal, area: this.lineScope.area, text: indent + text, heading: this.heading });
    }
  }

  /** @param {Element} element @param {Scope} outer */
  visit(element, outer) {
    const tag = element.localName;
    if (wordless.has(tag) && tag !== 'select' && tag !== 'textarea') return;
    const box = element.getBoundingClientRect();
    const zone = !box.height ? outer.zone : box.top >= outer.bottom ? 1 : box.bottom <= outer.top ? 2 : 0;
    // Past the budget, what is off screen costs one box and no style.
    if (this.spent[zone] > this.budget && box.height && (zone || !outer.modal) && !(zone && this.floats(element, box))) {
      this.skipped++;
      return;
    }
    if (isColumnEdge(element, box)) return;
    const style = getComputedStyle(element);
    const { display } = style;
    if (display === 'none') return;
    if (display !== 'contents' && this.isHidden(element, box, style)) {
      if (isCollapsed(box, style) && style.clip === 'auto' && style.clipPath === 'none' && style.opacity !== '0') for (const part of escapedFrom(element)) this.visit(part, outer);
      return;
    }
    const scope = this.scopeOf(element, box, style, { ...outer, zone });
    const isCell = display === 'table-cell' || (tag === 'div' && !!element.role && element.parentElement?.role === 'row' && element.matches(cells));
    const isBlock = !isCell && !blockless.test(display) && !(tag === 'div' && this.isCellLining(element));
    if (isBlock || tag === 'br' || scope.modal !== outer.modal) this.endLine();
    else if (isCell) this.write(' | ', scope);
    else if (display !== 'inline') this.write(' ', scope);

    const start = this.items.length;
    const role = scope.shown ? roleOf(element) : '';
    if (role) this.visitControl(element, role, box, scope);
    else if (tag === 'iframe' || tag === 'frame') this.visitFrame(element, box, scope);
    else if (scope.shown && this.mayBeMade(element, box, scope, outer)) this.visitMade(element, box, scope);
    else this.visitContent(element, box, scope);
    if (isBlock) this.endLine();
    if (this.holders.delete(element)) {
      this.rows++;
      for (let i = start; i < this.items.length; i++) this.items[i].row ??= this.rows;
    }
  }

  /** A menu or bar that is fixed on screen may sit in a part of the page that is not: mostly a small, late one. @param {Element} element @param {DOMRect} box */
  floats(element, box) {
    /** @param {Element} part @param {DOMRect} at */
    const isFixedOnScreen = (part, at) => at.top < this.height && at.bottom > 0 && getComputedStyle(part).position === 'fixed';
    if (isFixedOnScreen(element, box)) return true;
    if (element.nextElementSibling?.nextElementSibling?.nextElementSibling) return false;
    const parts = element.getElementsByTagName('*');
    return !parts[300] && [...parts].some((part) => isFixedOnScreen(part, part.getBoundingClientRect()));
  }

  /** Libraries line each cell with a div, which should not break the row's line. @param {Element} element */
  isCellLining(element) {
    return element.parentElement?.localName === 'td' && !element.previousElementSibling && !element.nextElementSibling;
  }

  /** @param {Element} element @param {DOMRect} box @param {CSSStyleDeclaration} style */
  isHidden(element, box, style) {
    if (element === document.body || element === document.documentElement) return false;
    if (element.hasAttribute('inert') || (!staticParts.has(element.localName) && style.contentVisibility === 'hidden')) return true;
    if (isCollapsed(box, style)) return element.role !== 'combobox' && !element.querySelector('[role=combobox], :modal, :popover-open');
    const position = staticParts.has(element.localName) ? 'static' : style.position;
    if (position !== 'absolute' && position !== 'fixed') return false;
    if (style.opacity === '0' && style.pointerEvents === 'none') return true;
    if (!box.width || !box.height) return false;
    if (/^rect\((0|1)px, (0|1)px/.test(style.clip)) return true;
    if (position === 'absolute') return box.right + scrollX < -500 || (box.bottom + scrollY < -500 && parseFloat(style.top) < -500);
    return box.right <= 0 || box.left >= this.width || box.bottom <= 0 || (box.top >= this.height && !/** @type {HTMLElement} */ (element).offsetParent);
  }

  /** @param {Element} element @param {DOMRect} box @param {CSSStyleDeclaration} style @param {Scope} scope */
  scopeOf(element, box, style, scope) {
    scope.shown = style.visibility === 'visible';
    scope.hand = handCursor.test(style.cursor);
    if (element.localName === 'pre' || (element.localName === 'code' && style.whiteSpace.startsWith('pre'))) scope.pre = true;
    const { role } = element;
    if (role && element.matches(nestedLists)) scope.inControl = false;
    if ((role === 'menu' || role === 'listbox') && hasOpenedOver(element)) scope.area = 'popup';
    else if (role === 'main' || element.localName === 'main') scope.area = undefined;
    else if (surroundTags.has(element.localName) || (role && surroundRoles.test(role)) || (element.localName === 'div' && surroundIDs.test(element.id) && !element.querySelector('h1'))) scope.area ??= 'surround';
    if (scope.zone && box.top < this.height && box.bottom > 0 && style.position === 'fixed') scope.zone = 0;
    if (box.height < 30 || staticParts.has(element.localName)) return scope;
    const { position } = style;
    if (position === 'fixed') Object.assign(scope, { top: 0, bottom: this.height });
    if (position === 'absolute' && element.previousElementSibling?.ariaExpanded === 'true') scope.area = 'popup';
    if (element.scrollHeight > box.height + 1 && /auto|scroll/.test(style.overflowY) && element !== document.body && element !== document.documentElement) {
      Object.assign(scope, { top: Math.max(scope.top, box.top), bottom: Math.min(scope.bottom, box.bottom) });
    }
    if (!scope.modal && scope.shown && !scope.zone && isModal(element, box, style)) scope.modal = ++this.modals;
    return scope;
  }

  /** @param {Element} element @param {DOMRect} box @param {Scope} scope */
  visitContent(element, box, scope) {
    const tag = element.localName;
    if (tag === 'img' && attribute(element, 'alt')) this.write(` (image: ${attribute(element, 'alt')}) `, scope);
    if (tag === 'canvas' && box.width > 50 && !scope.zone) this.write(` (canvas ${Math.round(box.width)}×${Math.round(box.height)} at ${Math.round(box.x)},${Math.round(box.y)}) `, scope);
    if (tag === 'canvas' || tag === 'video' || tag === 'audio') return;
    if (!element.firstChild && box.height > 8) suspect(element);
    const level = /^h[1-6]$/.test(tag) ? Number(tag[1]) : element.role === 'heading' ? Number(element.ariaLevel) || 2 : 0;
    if (level) this.heading = level;
    for (const node of childrenOf(element)) {
      if (node instanceof Text) this.write(node.data, scope);
      else if (node instanceof Element) this.visit(node, scope);
    }
    if (level) {
      this.endLine();
      this.heading = 0;
    }
  }

  /** @param {Element} element @param {DOMRect} box @param {Scope} scope */
  visitFrame(element, box, scope) {
    this.endLine();
    if (scope.shown && box.width > 8 && box.height > 8) this.push({ zone: scope.zone, modal: scope.modal, frame: frameIDs.get(element) ?? '' });
  }

  /** @param {Element} element @param {string} role @param {DOMRect} box @param {Scope} scope */
  visitControl(element, role, box, scope) {
    if (!isListed(element, role, box, scope.inControl)) return this.visitContent(element, box, scope);
    const listing = this.list(element, role, scope);
    if (element.firstElementChild && !element.matches(fields) && role !== 'textbox') {
      const start = this.items.length;
      // It may hold further controls, and more text than a name can.
      this.visitContent(element, box, { ...scope, inControl: !listing.own.endsWith('…') || listing.own.length < longestName - 1 });
      this.endLine();
      if (this.items.length === start + 1 && this.items[start].own === listing.own) listing.wraps = true;
    }
  }

  /** @param {Element} element @param {string} role @param {Scope} scope */
  list(element, role, scope) {
    this.endLine();
    /** @type {Item & Listing} */
    const item = Object.assign(listingOf(element, role, this.unseen), { zone: scope.zone, modal: scope.modal, area: scope.area });
    if (item.holder) this.holders.add(item.holder);
    const before = this.items.at(-1);
    if (before?.text && !before.heading && repeats(item, before.text)) before.text = '';
    this.push(item);
    return item;
  }

  /** @param {Element} element @param {DOMRect} box @param {Scope} scope @param {Scope} outer */
  mayBeMade(element, box, scope, outer) {
    if (element === document.body || element === document.documentElement) return false;
    if (element instanceof HTMLLabelElement && (element.control || !scope.hand)) return false;
    if (scope.inControl) return isTwisty(element) || isRowTool(element, box);
    if (this.heard.has(element) || isStepper(element, box)) return true;
    if (element instanceof SVGElement && element.previousElementSibling?.matches(tickBoxes) && !hasHandler(element)) return false; // its tick
    if (scope.hand && (!outer.hand || isRowTool(element, box))) return !trimsField(element);
    if (!hasHandler(element)) return takesTurnsAtFocus(element);
    // A table library listens on every cell, whether or not anyone uses that.
    const everyCell = () => element.localName === 'td' && !scope.hand && [...element.parentElement?.children ?? []].filter(hasHandler).length > 1;
    return !containerRoles.test(element.role ?? '') && !everyCell() && !trimsField(element);
  }

  /**
   * Lists what a script made clickable, unless it is better left to what it holds.
   * @param {Element} element @param {DOMRect} box @param {Scope} scope
   */
  visitMade(element, box, scope) {
    this.endLine();
    const [start, skipped] = [this.items.length, this.skipped];
    const pointer = scope.hand && getComputedStyle(element).cursor === 'pointer';
    const heard = box.width * box.height > this.width * this.height / 3 && !element.matches('ul, ol') ? [] : madeItemsOf(element, pointer);
    for (const item of heard) this.heard.add(item);
    this.visitContent(element, box, scope);
    this.endLine();
    if (heard.length || skipped !== this.skipped || !box.width || !box.height) return;
    const inside = this.items.slice(start, start + 200);
    const controls = inside.filter((item) => item.text === undefined);
    const textLength = inside.reduce((sum, item) => sum + (item.text?.length ?? 0), 0);
    // A handler on something large, or on a row of clickables, only listens on their behalf.
    const delegates = controls.filter((item) => !item.tool).length > 1 || (controls.length > 1 && !textLength)
      || box.width * box.height > this.width * this.height / 3 || (!scope.hand && (textLength > 2 * longestName || element.localName === 'canvas'));
    if (controls.some((item) => !item.made) || delegates || (!pointer && element.querySelector('[role=row]'))) return;
    // A dialog's title bar listens so that it can be dragged.
    if (scope.modal && !pointer && textLength && this.items[start - 1]?.modal !== scope.modal) return;
    const stepper = isStepper(element, box);
    if (!inside.length && !stepper && !hasWords(nameOf(element, 'button')) && (!scope.hand || fieldBeside(element))) return;
    const isBackdrop = !inside.length && Math.max(box.width, box.height) > 200 && !labelOf(element) && !hintOf(element) && !element.firstElementChild;
    if (isBackdrop || element.closest('label')?.control) return;
    const within = this.items.splice(start);
    const tool = !textLength && box.width <= 64 && box.height <= 64;
    Object.assign(this.list(element, 'button', scope), { made: true, tool: tool || stepper });
    this.items.push(...within.filter((item) => (item.text ? textLength > longestName : item.tool && textLength > 0)));
  }
}

/** @param {DOMRect} box @param {CSSStyleDeclaration} style */
const isCollapsed = (box, style) => (box.width <= sliver || box.height <= sliver) && style.overflow !== 'visible';

/** The parts of a box with no room that show all the same, since the box does not clip them. @param {Element} element */
function escapedFrom(element) {
  /** @type {Element[]} */
  const escaped = [];
  const parts = element.getElementsByTagName('*');
  for (let i = 0; i < 60 && parts[i]; i++) {
    const part = parts[i];
    if (!(part instanceof HTMLElement) || escaped.at(-1)?.contains(part) || element.contains(part.offsetParent)) continue;
    const { position } = getComputedStyle(part);
    if ((position === 'fixed' || position === 'absolute') && isShown(part) && !part.parentElement?.closest('[inert]')) escaped.push(part);
  }
  return escaped;
}

/** Whether text only says again what a control's line says. @param {Item | undefined} control @param {string} text */
function repeats(control, text) {
  if (control?.own === undefined || (!fieldRoles.has(control.role ?? '') && !/^(checkbox|radio|switch)$/.test(control.role ?? ''))) return false;
  return text.replace(/\s*[:：*]+$|^\*\s*/g, '') === control.own || text === control.value || text === control.shows;
}

/** @param {Element} element @param {string} role @param {DOMRect} box @param {boolean} inControl */
function isListed(element, role, box, inControl) {
  if (element instanceof HTMLInputElement && /^(checkbox|radio|file)$/.test(element.type)) {
    if (isTuckedAway(element) && (inControl || [...element.labels ?? []].some((label) => label.getClientRects().length))) return false;
  }
  if (element.matches(`:is(${fields})[aria-hidden=true][tabindex='-1']`)) return false;
  if (element.matches(fields)) return role === 'combobox' && element.localName === 'input' ? true : box.width > 2 && box.height > 2;
  // A wrapper that only repeats the role of the field or link inside it.
  if (element.childElementCount && fieldRoles.has(role) && !isEditorRoot(element)) return ![...element.querySelectorAll(fields)].some((field) => !isTuckedAway(field));
  return (box.width > 0 && box.height > 0) || [...element.children].some((child) => child.getClientRects().length);
}

/** Whether a menu or list floats, and has the focus or belongs to what has. @param {Element} list */
function hasOpenedOver(list) {
  const focus = focusedElement();
  for (let above = /** @type {Element | null} */ (list), level = 0; above && level < 4; above = parentOf(above), level++) {
    if (/absolute|fixed/.test(getComputedStyle(above).position)) return !!focus && (holds(above, focus) || focus.ariaExpanded === 'true') && !above.matches('nav, aside');
  }
  return false;
}

/** @param {Element} element @param {DOMRect} box @param {CSSStyleDeclaration} style */
function isModal(element, box, style) {
  if (element.ariaModal === 'true' || element.role === 'alertdialog' || element.matches('dialog:modal')) return true;
  const named = element.role === 'dialog' || element.localName === 'dialog'
    || (/fixed|absolute/.test(style.position) && classSays(element, /(^|[-_])(modal|dialog)([-_]+(wrap|wrapper|container))?$/i));
  return named && box.left < innerWidth / 2 && box.right > innerWidth / 2 && box.top < innerHeight * 0.6;
}

/**
 * Reads this frame. `watched` are ids that were shown earlier: those that a cut reading passed over are named in `kept`.
 * @param {{budget: number, unseen: boolean, watched: number[] | null}} options
 */
function readPage({ budget, unseen, watched }) {
  forgetTables();
  suspects.length = 0;
  const walk = new Walk(budget, unseen);
  if (document.documentElement) walk.through(document.documentElement);
  const hide = echoHider();
  for (const item of walk.items) {
    item.text &&= hide(item.text);
    item.name &&= hide(item.name);
    item.value &&= hide(item.value);
    item.shows &&= hide(item.shows);
    item.place &&= hide(item.place);
    item.refusal &&= hide(item.refusal);
    item.own = item.holder = item.tool = undefined;
  }
  const kept = walk.skipped ? watched?.filter((id) => elementOf({ doc: documentID, id })) : [];
  return {
    doc: documentID, title: hide(document.title), items: walk.items.filter((item) => item.text !== ''), rows: walk.rows,
    cut: walk.skipped > 0, kept, suspects: suspects.length, messages: takeMessages().map(hide), swept: sweep(),
  };
}
