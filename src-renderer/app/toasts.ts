import { messageOf } from '../../src-shared/errors';
import { createStore } from './store';

export interface Toast {
  key: string;
  tone: 'good' | 'bad' | 'busy';
  text: string;
  /** From 0 to 1. */
  share?: number;
  onCancel?: () => void;
}

const GOOD_NEWS_MS = 6000;

export const toasts = createStore<Toast[]>([]);

export const dismiss = (key: string): void => toasts.set(toasts.get().filter((each) => each.key !== key));

/** A toast takes the place of the last with its key. Good news goes by itself, and the rest stays. */
export function show(toast: Toast): void {
  const all = toasts.get();
  const at = all.findIndex(({ key }) => key === toast.key);
  toasts.set(at < 0 ? [...all, toast] : all.with(at, toast));
  if (toast.tone === 'good') setTimeout(() => toasts.get().includes(toast) && dismiss(toast.key), GOOD_NEWS_MS);
}

export const tell = (text: string): void => show({ key: 'news', tone: 'good', text });

/** Runs what the user asked for, and shows why if it fails. */
export function attempt(work: () => unknown): void {
  Promise.try(work).catch((error: unknown) => show({ key: 'news', tone: 'bad', text: messageOf(error) }));
}

/** A browser lets a page copy only just after a click or a key, so text that is still to come is promised to it. */
export const copyText = (text: string | Promise<string>, what: string): void =>
  attempt(async () => {
    const content = Promise.resolve(text).then((ready) => new Blob([ready], { type: 'text/plain' }));
    await Promise.all([content, navigator.clipboard.write([new ClipboardItem({ 'text/plain': content })])]);
    tell(`Copied ${what}`);
  });
