/* exported watch */

/** Runs in the page's own world before its scripts. It keeps count of what the page is still doing. */
function watch() {
  // Like Googlebot's, this browser has no service worker and no peer connection, and pages that ask are told so.
  Reflect.deleteProperty(Navigator.prototype, 'serviceWorker');
  for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection', 'WebTransport'])
    Reflect.deleteProperty(window, name);
  window.print = () => undefined;
  if (window !== top) return;

  // Each page is a first visit, though its tab has shown others.
  window.name = '';
  try {
    localStorage.clear();
    sessionStorage.clear();
  } catch {
    // A page that its policy sandboxes has no storage.
  }

  /** A timer that is due later than this after the start is not waited for. */
  const TIMER_HORIZON_MS = 3000;
  const now = performance.now.bind(performance);
  const startedAt = now();
  let changedAt = startedAt;
  let watchesScrolling = false;
  /** @type {Map<unknown, number>} */
  const timers = new Map();

  new MutationObserver(() => (changedAt = now())).observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ['href', 'content', 'src'],
  });
  addEventListener('load', () => (changedAt = now()));

  /** @type {(owner: any, name: string, after: (result: unknown, args: unknown[]) => void) => void} */
  const spy = (owner, name, after) => {
    owner[name] = new Proxy(owner[name], {
      apply(original, self, args) {
        const result = Reflect.apply(original, self, args);
        after(result, args);
        return result;
      },
    });
  };
  spy(window, 'setTimeout', (id, [, delay]) => {
    const dueAt = now() + (Number(delay) || 0);
    if (dueAt - startedAt <= TIMER_HORIZON_MS) timers.set(id, dueAt);
  });
  spy(window, 'clearTimeout', (_, [id]) => timers.delete(id));
  spy(IntersectionObserver.prototype, 'observe', () => (watchesScrolling = true));

  /** @param {string | null} selector */
  function state(selector) {
    let busyUntil = changedAt;
    for (const dueAt of timers.values()) if (dueAt > busyUntil) busyUntil = dueAt;
    return {
      isLoaded: document.readyState === 'complete',
      isMatched: selector !== null && document.readyState !== 'loading' && document.querySelector(selector) !== null,
      quietMs: now() - busyUntil,
      watchesScrolling,
    };
  }
  Object.defineProperty(window, '__silkmapState', { value: state });
}
