import { MessageChannel, type MessagePort } from 'node:worker_threads';
import { outcomeOf, unwrap, type Outcome } from '../../src-shared/errors';
import type { Browser, TabLink, TabListener } from './browser';

/**
 * The main thread owns a crawl's browser, because only it can reach Electron's, and because it can still close one
 * after the crawl's thread was ended by force. The crawl drives it through a port.
 */

type Order =
  | { do: 'open' | 'close'; tab: number }
  | { do: 'send'; tab: number; method: string; params: object | undefined }
  | { do: 'quit' };
type Reply = { id: number; outcome: Outcome<unknown> } | { tab: number; method: string; params: unknown };

/** Returns the port to hand to a thread. */
export function serveBrowser(browser: Browser): MessagePort {
  const { port1: port, port2 } = new MessageChannel();
  const tabs = new Map<number, TabLink>();
  const reply = (message: Reply) => port.postMessage(message);

  async function obey(order: Order): Promise<unknown> {
    if (order.do === 'quit') return browser.close();
    const { tab } = order;
    if (order.do === 'send') return tabs.get(tab)!.send(order.method, order.params);
    if (order.do === 'open')
      return void tabs.set(tab, await browser.openTab((method, params) => reply({ tab, method, params })));
    tabs.get(tab)?.close();
    return void tabs.delete(tab);
  }

  // A thread that died has left its tabs open, and its successor will open others.
  port.on('close', () => tabs.forEach((tab) => tab.close()));
  port.on('message', ({ id, order }: { id: number; order: Order }) => {
    void outcomeOf(() => obey(order)).then((outcome) => reply({ id, outcome }));
  });
  return port2;
}

export function browserBehind(port: MessagePort): Browser {
  const waiting = new Map<number, (outcome: Outcome<unknown>) => void>();
  const listeners = new Map<number, TabListener>();
  let nextId = 0;

  port.on('message', (reply: Reply) => {
    if ('tab' in reply) return listeners.get(reply.tab)?.(reply.method, reply.params);
    waiting.get(reply.id)?.(reply.outcome);
    waiting.delete(reply.id);
  });

  const ask = (order: Order) =>
    new Promise<Outcome<unknown>>((settle) => {
      waiting.set(nextId, settle);
      port.postMessage({ id: nextId++, order });
    });

  return {
    async openTab(listener) {
      const tab = nextId++;
      unwrap(await ask({ do: 'open', tab }));
      listeners.set(tab, listener);
      return {
        send: (method, params) => ask({ do: 'send', tab, method, params }).then(unwrap),
        close() {
          listeners.delete(tab);
          void ask({ do: 'close', tab });
        },
      };
    },
    close: async () => void (await ask({ do: 'quit' })),
  };
}
