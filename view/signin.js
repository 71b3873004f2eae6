// @ts-check
// What a form's markup tells the sign-in judge, in whichever language the page is.

/** An address less its host and whatever says where to go next. @param {string} address */
function routeOf(address) {
  const [path, query = ''] = address.replace(/^(\w+:)?\/\/[^/]*/, '').split(/[?#]/);
  const operation = query.split('&').filter((pair) => pair.length < 40 && !/\/|%2f|^(next|return|redir|back|ref|from|goto|continue)/i.test(pair));
  return [path.slice(-80), ...operation].join(' ');
}

/** A field can hide any of a form's own members, so they are read by their prototype. @param {Element} element @param {string[]} names */
const attributesOf = (element, names) => names.map((name) => Element.prototype.getAttribute.call(element, name) ?? '');

/** The rest of signin.Field. @param {HTMLFormElement} form @param {Element | null | undefined} submit @param {boolean} secret */
function formFacts(form, submit, secret) {
  const [action, ...names] = attributesOf(form, ['action', 'id', 'name', 'class']);
  const isSmall = Reflect.get(HTMLFormElement.prototype, 'length', form) <= 40; // a long form is no sign-in, and would be searched for each field
  return {
    formMarkup: [routeOf(action), ...names].join(' ').trim().slice(0, 300) || undefined,
    submitMarkup: secret && submit ? [...attributesOf(submit, ['id', 'name', 'class']), attribute(submit, 'src').replace(/.*\//, '')].join(' ').slice(0, 300) : undefined,
    boxMarkup: secret ? membersOf(form).filter((member) => /checkbox|radio/.test(member.type)).map((box) => `${box.name} ${box.id}`).join(' ').slice(0, 300) : undefined,
    hiddenPassword: (!secret && isSmall && membersOf(form).some((member) => member.type === 'password' && !isShown(member))) || undefined,
    wholePage: (secret && form.innerText.length > 0.9 * document.body.innerText.length) || undefined,
  };
}
