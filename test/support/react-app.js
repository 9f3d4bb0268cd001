/* global document, location */
import { createElement as h, useEffect, useState } from 'react';
import { createRoot } from 'react-dom/client';

/** A banner that arrives late, and pushes the page down. */
function LateBanner() {
  const [isShown, setShown] = useState(false);
  useEffect(() => void setTimeout(() => setShown(true), 1500), []);
  return isShown && h('div', { className: 'banner', style: { height: 500 } });
}

function Item({ name, text, links, noindex, throws, hero, shifts, faint }) {
  useEffect(() => {
    document.title = name;
    if (throws)
      setTimeout(() => {
        throw new Error(throws);
      });
  }, [name, throws]);
  return h(
    'main',
    null,
    noindex && h('meta', { name: 'robots', content: 'noindex' }),
    shifts && h(LateBanner),
    hero && h('img', { className: 'hero', src: hero, alt: 'A boot', width: 1200, height: 600 }),
    h('h1', null, name),
    h('p', { style: faint && { color: '#ccc' } }, text),
    h('ul', null, ...['/', ...links].map((href) => h('li', null, h('a', { href }, `See ${href}`)))),
  );
}

function Shop() {
  const [item, setItem] = useState();
  useEffect(() => {
    const path = location.pathname === '/' ? '/items/0' : location.pathname;
    void fetch(`/api${path}`).then(async (answer) => setItem(await answer.json()));
  }, []);
  return item ? h(Item, item) : 'Loading…';
}

createRoot(document.getElementById('root')).render(h(Shop));
