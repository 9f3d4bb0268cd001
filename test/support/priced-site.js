import { html, serveSite } from './site';

const product = (price, more = '') => html(`<p class="price">${price}</p><i>wool</i><i>red</i>${more}`);

/** A home page and three products. The coat still has its filler text. */
export const servePricedSite = () =>
  serveSite({
    '/': html(['hat', 'coat', 'sock'].map((name) => `<a href="/shop/${name}">${name}</a>`).join('')),
    '/shop/hat': product('019.50'),
    '/shop/coat': product('=120', 'Lorem ipsum'),
    '/shop/sock': { body: product('4'), headers: { 'cache-control': 'no-store' } },
  });
