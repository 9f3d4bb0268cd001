import { useEffect } from 'react';

/** When the element with the focus leaves the page, the focus goes to what held it, or to the table in that. */
export function useFocusRescue(): void {
  useEffect(() => {
    let path: Element[] = [];
    const note = (event: Event) => (path = event.composedPath().filter((each) => each instanceof Element));
    const observer = new MutationObserver(() => {
      if (path[0]?.isConnected !== false || document.activeElement !== document.body) return;
      const holder = path.find(
        (each) => each.isConnected && each instanceof HTMLElement && each.checkVisibility(),
      ) as HTMLElement;
      const target = holder.querySelector<HTMLElement>('[role=grid]') ?? holder;
      if (target.tabIndex < 0) target.tabIndex = -1;
      target.focus({ preventScroll: true });
    });
    observer.observe(document.body, { childList: true, subtree: true });
    addEventListener('focusin', note);
    return () => {
      observer.disconnect();
      removeEventListener('focusin', note);
    };
  }, []);
}
